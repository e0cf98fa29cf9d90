import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Status } from './Status.tsx';

interface StateProps {
  children: ReactNode;
  className?: string;
}

/** There is nothing to show. Say why, and what would bring something. */
export function Empty({ children, className }: StateProps): ReactNode {
  return <div className={clsx('max-w-prose py-3 text-muted', className)}>{children}</div>;
}

export function Loading({ children = 'Loading', className }: Partial<StateProps>): ReactNode {
  return (
    <div role="status" className={clsx('py-3', className)}>
      <Status signal="busy">{children}</Status>
    </div>
  );
}

/** Something failed. Name the cause and, where there is one, the remedy. */
export function Problem({ children, className }: StateProps): ReactNode {
  return (
    <div role="alert" className={clsx('wrap-anywhere', className)}>
      <Status signal="failed">{children}</Status>
    </div>
  );
}

/** What is shown may be incomplete or out of date. */
export function Caution({ children, className }: StateProps): ReactNode {
  return (
    <div className={className}>
      <Status signal="warning">{children}</Status>
    </div>
  );
}

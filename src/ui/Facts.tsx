import clsx from 'clsx';
import { Fragment, type ReactNode } from 'react';
import { Status } from './Status.tsx';
import { Revealed } from './Verbatim.tsx';

export interface FactLine {
  label: string;
  value: ReactNode;
  mono?: boolean;
  warning?: string;
}

/** Labels and their values. A fact whose value is null or undefined is left out. */
export function Facts({ facts, className }: { facts: FactLine[]; className?: string }): ReactNode {
  const known = facts.filter((fact) => fact.value != null);
  if (known.length === 0) return null;

  return (
    <dl className={clsx('grid grid-cols-[fit-content(40%)_1fr] gap-x-4 gap-y-1', className)}>
      {known.map(({ label, value, mono, warning }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: labels may repeat, and lines hold no state
        <Fragment key={index}>
          <dt className="wrap-break-word text-muted">{label}</dt>
          <dd className="wrap-anywhere min-w-0">
            <bdi className={clsx(mono && 'font-mono')}>
              {typeof value === 'string' ? <Revealed text={value} /> : value}
            </bdi>
            {warning && (
              <div>
                <Status signal="warning">{warning}</Status>
              </div>
            )}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

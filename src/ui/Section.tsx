import clsx from 'clsx';
import type { ReactNode } from 'react';
import { ErrorBoundary } from './ErrorBoundary.tsx';

interface SectionProps {
  title: ReactNode;
  /** Data that belongs to the title and keeps its case: a count, an id. */
  detail?: ReactNode;
  /** Controls or a link at the end of the rule. */
  aside?: ReactNode;
  level?: 2 | 3;
  className?: string;
  children?: ReactNode;
}

/** A titled part of a view: a cap, the title, and a thin rule. */
export function Section(props: SectionProps): ReactNode {
  const { title, detail, aside, level = 2, className, children } = props;
  const Heading = level === 2 ? 'h2' : 'h3';

  return (
    <section className={clsx('min-w-0', className)}>
      <div className="mb-2 flex flex-wrap items-center gap-x-2.5 gap-y-1 max-sm:[&>a]:-my-3 max-sm:[&>a]:py-3">
        <span className="edged h-4 w-4.5 shrink-0 rounded-l-full bg-frame-alt" />
        <Heading className="lcars max-w-[calc(100%-2rem)] text-frame-alt">{title}</Heading>
        {detail !== undefined && <span className="min-w-0 truncate text-muted">{detail}</span>}
        <span className="h-1 min-w-0 flex-1 rounded-r-full bg-frame-alt" />
        {aside}
      </div>
      <ErrorBoundary subject="This part">{children}</ErrorBoundary>
    </section>
  );
}

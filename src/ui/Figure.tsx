import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { TEXT_COLOUR, type Tone } from './tone.ts';

interface FigureProps {
  /** Null when it is not known, which is never shown as zero. */
  value: string | null;
  label: string;
  tone?: Tone;
  /** The route of the list behind the figure. */
  to?: string;
}

/** Three across until there is room for a line of them, so that none is left on its own. */
export function FigureRow({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-3 gap-x-4 gap-y-2 max-lg:w-full lg:flex lg:flex-wrap lg:gap-x-11">
      {children}
    </div>
  );
}

export function Figure({ value, label, tone, to }: FigureProps): ReactNode {
  const colour = TEXT_COLOUR[value === null ? 'muted' : (tone ?? 'text')];

  const content = (
    <>
      <span className={clsx('mb-1 block font-display text-title sm:text-figure', colour)}>
        {value ?? '?'}
        {/* Not in the label, where it would widen the row and move all that is under it. */}
        {value === null && (
          <span aria-hidden="true" className="ml-1 font-sans text-body leading-none">
            unknown
          </span>
        )}
      </span>{' '}
      <span className="text-muted group-hover:text-text group-hover:underline">
        {label}
        {value === null && <span className="sr-only">: unknown</span>}
      </span>
    </>
  );

  if (to === undefined) return <div>{content}</div>;

  return (
    <Link to={to} className="group block min-w-11">
      {content}
    </Link>
  );
}

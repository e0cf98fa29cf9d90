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

export function Figure({ value, label, tone, to }: FigureProps): ReactNode {
  const colour = TEXT_COLOUR[value === null ? 'muted' : (tone ?? 'text')];

  const content = (
    <>
      <span className={clsx('mb-1 block font-display text-title sm:text-figure', colour)}>
        {value ?? '?'}
      </span>{' '}
      <span className="text-muted group-hover:text-text group-hover:underline">
        {value === null ? `${label}: unknown` : label}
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

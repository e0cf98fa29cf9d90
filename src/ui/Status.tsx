import clsx from 'clsx';
import type { ReactNode } from 'react';
import { TEXT_COLOUR, type Tone } from './tone.ts';

/** Every state in the console reads as one of these. */
export type Signal =
  'live' | 'needs-you' | 'warning' | 'busy' | 'done' | 'failed' | 'idle' | 'off' | 'unknown';

const SIGNALS: Record<Signal, { tone: Tone; outline?: string; solid?: string }> = {
  live: { tone: 'active', solid: 'M2 8a6 6 0 1 0 12 0A6 6 0 1 0 2 8Z' },
  'needs-you': { tone: 'attention', solid: 'M8 1l7 7-7 7-7-7Z' },
  warning: { tone: 'attention', outline: 'M8 2.5 14 13.5H2Z' },
  busy: {
    tone: 'active',
    outline: 'M2.5 8a5.5 5.5 0 1 0 11 0 5.5 5.5 0 1 0-11 0Z',
    solid: 'M8 2.5a5.5 5.5 0 0 0 0 11Z',
  },
  done: { tone: 'good', outline: 'm2 8.5 4 4 8-9' },
  failed: { tone: 'bad', outline: 'm3 3 10 10M13 3 3 13' },
  idle: { tone: 'muted', outline: 'M3 8a5 5 0 1 0 10 0A5 5 0 1 0 3 8Z' },
  off: { tone: 'muted', outline: 'M3 8h10' },
  unknown: { tone: 'muted', outline: 'M4.5 5.5a3.5 3.5 0 1 1 3.5 3.5v2M8 13v2' },
};

export function toneOf(signal: Signal): Tone {
  return SIGNALS[signal].tone;
}

/** A signal's shape alone, in the current colour. The fonts lack these glyphs. */
export function Shape({ signal, className }: { signal: Signal; className?: string }): ReactNode {
  const { outline, solid } = SIGNALS[signal];

  return (
    <svg viewBox="0 0 16 16" aria-hidden="true" className={clsx('size-[1em] shrink-0', className)}>
      {outline && <path d={outline} fill="none" stroke="currentColor" strokeWidth="2" />}
      {solid && <path d={solid} fill="currentColor" />}
    </svg>
  );
}

interface StatusProps {
  signal: Signal;
  children: ReactNode;
  /** Overrides the signal's colour, as for a passed check within a refused whole. */
  tone?: Tone;
  className?: string;
}

/** Word, shape and colour together, so that it reads in greyscale. */
export function Status({ signal, tone, children, className }: StatusProps): ReactNode {
  const colour = TEXT_COLOUR[tone ?? toneOf(signal)];

  return (
    <span className={clsx('inline-flex max-w-full items-baseline gap-1.5', colour, className)}>
      <Shape signal={signal} className="mt-[0.18em] self-start" />
      <span className="min-w-0 wrap-break-word">{children}</span>
    </span>
  );
}

/** How one state reads. */
export interface Look {
  label: string;
  signal: Signal;
}

export function StatusOf({ look }: { look: Look }): ReactNode {
  return <Status signal={look.signal}>{look.label}</Status>;
}

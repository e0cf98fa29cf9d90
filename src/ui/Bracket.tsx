import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import type { Hue, Tone } from './tone.ts';

const EDGES: Record<Tone | Hue, string> = {
  active: 'border-active',
  good: 'border-good',
  attention: 'border-attention',
  bad: 'border-bad',
  muted: 'border-line',
  frame: 'border-frame',
  'frame-alt': 'border-frame-alt',
  control: 'border-control',
};

/** The classes of a bracket, for an element that is not a div. */
export function bracket(tone: Tone | Hue): string {
  return clsx('min-w-0 rounded-l-2xl border-l-8 py-1 pl-3.5', EDGES[tone]);
}

/** The thin curved edge that holds a card together. */
export function Bracket({
  tone = 'control',
  className,
  ...rest
}: ComponentProps<'div'> & { tone?: Tone | Hue }): ReactNode {
  return <div {...rest} className={clsx(bracket(tone), className)} />;
}

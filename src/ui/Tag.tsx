import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { FILL_COLOUR, type Hue, type Tone } from './tone.ts';

/** A square label for a lasting state that must be seen: "Needs Agent". Only actions are pills. */
export function Tag({
  tone = 'attention',
  className,
  ...rest
}: ComponentProps<'span'> & { tone?: Tone | Hue }): ReactNode {
  return (
    <span
      {...rest}
      className={clsx(
        'edged inline-flex items-center gap-1 whitespace-nowrap px-1.5 font-bold text-ground',
        FILL_COLOUR[tone],
        className,
      )}
    />
  );
}

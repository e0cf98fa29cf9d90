import clsx from 'clsx';
import { type ComponentProps, type MouseEvent, type ReactNode, useId } from 'react';
import { ignoreRepeatedClicks } from './repeatedClicks.ts';

export type ButtonTone = 'control' | 'good' | 'bad' | 'quiet';

const TONES: Record<ButtonTone, string> = {
  control: 'bg-control text-ground',
  good: 'bg-good text-ground',
  bad: 'bg-bad text-ground',
  quiet: 'text-control ring-2 ring-control ring-inset',
};

interface PillLook {
  tone?: ButtonTone;
  /** For use within a row. Still 44 px tall on a phone. */
  small?: boolean;
}

/** The classes of a pill, for a link or a file picker's label that acts as a button. */
export function pill({ tone = 'control', small = false }: PillLook = {}): string {
  return clsx(
    'edged inline-flex min-h-11 shrink-0 cursor-pointer items-center justify-center gap-2',
    'rounded-full pb-[0.1em] font-display uppercase transition-opacity duration-150 hover:opacity-85',
    'aria-disabled:cursor-not-allowed aria-disabled:bg-rule aria-disabled:text-muted',
    'aria-disabled:ring-0 aria-disabled:hover:opacity-100',
    'aria-pressed:bg-text aria-pressed:text-ground aria-pressed:ring-0',
    'forced-colors:aria-disabled:text-[GrayText] forced-colors:aria-pressed:underline',
    small ? 'px-4 text-body tracking-wide sm:min-h-7' : 'px-6 text-label',
    TONES[tone],
  );
}

interface ButtonProps extends Omit<ComponentProps<'button'>, 'disabled'>, PillLook {
  /**
   * Turns the button off and says why, to a pointer and to a screen reader. It stays focusable.
   * Where the reason is not plain from the screen, show it in text as well.
   */
  offBecause?: string | null | false;
  /** Each click of a quick series counts, as for zooming. Otherwise only the first does. */
  repeatable?: boolean;
}

export function Button({
  tone,
  small,
  offBecause,
  className,
  repeatable,
  ...rest
}: ButtonProps): ReactNode {
  const reasonId = useId();
  const look = clsx(pill({ tone, small }), className);

  const off = offBecause && {
    'aria-disabled': true,
    'aria-describedby': reasonId,
    title: offBecause,
    onClick: (event: MouseEvent): void => event.preventDefault(),
  };

  return (
    <>
      <button
        type="button"
        onClickCapture={repeatable ? undefined : ignoreRepeatedClicks}
        {...rest}
        {...off}
        className={look}
      />
      {offBecause && (
        <span id={reasonId} hidden>
          {offBecause}
        </span>
      )}
    </>
  );
}

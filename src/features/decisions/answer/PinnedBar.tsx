import type { ComponentProps, ReactNode } from 'react';

type PinnedBarProps = Pick<ComponentProps<'div'>, 'ref' | 'children'>;

/** The foot of a card. On a phone it stays in reach for as long as any of the card is being read. */
export function PinnedBar({ ref, children }: PinnedBarProps): ReactNode {
  return (
    <>
      {/* This margin cancels the bar's own, which stops it from rising over the card's head. */}
      <div className="-mb-42.5 sm:hidden" />
      <div
        ref={ref}
        data-pinned
        className="-bottom-2 border-rule bg-ground max-sm:sticky max-sm:mt-40 max-sm:border-t max-sm:pt-2 short:static"
      >
        {children}
      </div>
    </>
  );
}

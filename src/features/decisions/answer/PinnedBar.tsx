import type { ComponentProps, ReactNode } from 'react';

/** The foot of a card. On a phone it stays in reach for as long as any of the card is being read. */
export function PinnedBar(props: Pick<ComponentProps<'div'>, 'ref' | 'children'>): ReactNode {
  return (
    <>
      {/* This margin cancels the bar's own, which stops it from rising over the card's head. */}
      <div className="-mb-42.5 sm:hidden" />
      <div
        {...props}
        data-pinned
        className="-bottom-2 border-rule bg-ground max-sm:sticky max-sm:mt-40 max-sm:border-t max-sm:pt-2 short:static"
      />
    </>
  );
}

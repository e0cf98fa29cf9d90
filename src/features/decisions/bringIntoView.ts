/** Puts the focus on a card or a history entry, with its head in view. */
export function bringIntoView(element: HTMLElement | null | undefined): void {
  if (!element) return;

  // Not the entry itself: with a `tabindex` of -1, Tab would pass over all that is in it.
  const head = element instanceof HTMLDetailsElement ? element.querySelector('summary') : element;

  head?.focus({ preventScroll: true });
  element.scrollIntoView({ block: element.offsetHeight > innerHeight / 2 ? 'start' : 'nearest' });
}

/** Puts the focus on a card or a history entry, with its head in view. */
export function reveal(element: HTMLElement | null | undefined): void {
  if (!element) return;

  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: element.offsetHeight > innerHeight / 2 ? 'start' : 'nearest' });
}

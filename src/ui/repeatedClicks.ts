function ignoreIfRepeated(event: MouseEvent): void {
  if (event.detail > 1) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    window.removeEventListener('click', ignoreIfRepeated, true);
  }
}

/**
 * Ignores the rest of a double click. The first click may have closed a dialog or moved a row, so
 * the second would press whatever is under the pointer by then.
 */
export function ignoreRepeatedClicks(): void {
  window.addEventListener('click', ignoreIfRepeated, true);
}

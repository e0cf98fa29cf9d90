import type { RefObject } from 'react';
import { useSettings } from '../../../store/settings.ts';
import { useKeys } from '../../../ui/useKeys.ts';
import { bringIntoView } from '../bringIntoView.ts';
import { QUEUE_KEYS, type QueueCommand } from './keys.ts';

/**
 * J and K move between cards. A and D only lead to the focused card's buttons, so that no letter
 * ever answers a request: that takes Enter.
 */
export function useQueueKeys(queue: RefObject<HTMLElement | null>): void {
  const enabled = useSettings((settings) => settings.shortcuts);

  useKeys((event) => {
    const command = QUEUE_KEYS.get(event.key);
    if (command && queue.current)
      runCommand(command, [...queue.current.querySelectorAll('article')]);
  }, enabled);
}

function runCommand(command: QueueCommand, cards: HTMLElement[]): void {
  const position = cards.findIndex((card) => card.contains(document.activeElement));

  if (command === 'next') bringIntoView(cards[position + 1]);
  else if (command === 'previous') bringIntoView(cards[Math.max(position - 1, 0)]);
  else focusButton(cards[position], command);
}

function focusButton(card: HTMLElement | undefined, choice: QueueCommand): void {
  const button = card?.querySelector<HTMLElement>(`button[value="${choice}"]`);

  // Otherwise a sentence that begins with "a " would press the button with its space.
  function turnSpaceAway(event: KeyboardEvent): void {
    if (event.key !== ' ') return;

    event.preventDefault();
    card?.focus({ preventScroll: true });
  }

  button?.focus();
  button?.addEventListener('keydown', turnSpaceAway, { once: true });
}

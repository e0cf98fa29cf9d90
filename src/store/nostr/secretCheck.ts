import { create } from 'zustand';
import { suspectWords } from '../../sources/didactyl/nostr/drafts.ts';
import type { Draft } from '../../sources/didactyl/nostr/event.ts';

/** Words that look like secrets and that the person has said are not. Kept until the page closes. */
export const useClearedWords = create<string[]>(() => []);

export function clearWords(words: string[], isCleared: boolean): void {
  const others = useClearedWords.getState().filter((word) => !words.includes(word));
  useClearedWords.setState(isCleared ? [...others, ...words] : others, true);
}

/** Why a note waits for the person's word, or null if it does not. */
export function unclearedBecause(
  draft: Draft,
  cleared = useClearedWords.getState(),
): string | null {
  return suspectWords(draft).every((word) => cleared.includes(word))
    ? null
    : 'Remove what looks like a secret, or confirm that it is none.';
}

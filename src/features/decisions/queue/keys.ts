export type QueueCommand = 'next' | 'previous' | 'approve' | 'deny';

export const QUEUE_KEYS: ReadonlyMap<string, QueueCommand> = new Map([
  ['j', 'next'],
  ['k', 'previous'],
  ['a', 'approve'],
  ['d', 'deny'],
]);

/** Whether a key pressed outside any field looks like text that was meant for another window. */
export function isStrayTyping({ key }: KeyboardEvent): boolean {
  return key.length === 1 && key !== ' ' && !QUEUE_KEYS.has(key);
}

export interface Edit {
  before: string;
  after: string;
}

/** Consecutive lines that were all added, all removed or all kept. */
export interface Change {
  fate: 'kept' | 'removed' | 'added';
  text: string;
}

export function wholeReplacement({ before, after }: Edit): Change[] {
  const changes: Change[] = [
    { fate: 'removed', text: before },
    { fate: 'added', text: after },
  ];

  return changes.filter((change) => change.text !== '');
}

/** Past this many lines, each run keeps one sign, to bound the elements on the page. */
const MAX_SIGNED_LINES = 1_000;

/** Splits runs so that each line can carry its own sign. */
export function lineByLine(changes: Change[]): Change[] {
  const lines = changes.flatMap(({ fate, text }) =>
    text.split(/(?<=\n)/, MAX_SIGNED_LINES + 1).map((line) => ({ fate, text: line })),
  );

  return lines.length <= MAX_SIGNED_LINES ? lines : changes;
}

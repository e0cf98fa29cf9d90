export interface Edit {
  before: string;
  after: string;
}

/** A run of whole lines that share one fate. */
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

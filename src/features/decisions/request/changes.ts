export interface Edit {
  before: string;
  after: string;
}

/** Consecutive lines that were all added, removed or kept, or that head a patch's file or hunk. */
export interface Change {
  fate: 'kept' | 'removed' | 'added' | 'heading';
  text: string;
}

export function wholeReplacement({ before, after }: Edit): Change[] {
  const changes: Change[] = [
    { fate: 'removed', text: before },
    { fate: 'added', text: after },
  ];

  return changes.filter((change) => change.text !== '');
}

const SIGNS: Record<string, Change['fate']> = { ' ': 'kept', '-': 'removed', '+': 'added' };

/** A unified diff or a patch of Codex's. Every line is shown, so a malformed one hides nothing. */
export function changesInPatch(patch: string): Change[] {
  const lines = patch.split(/(?<=\n)/);
  const changes: Change[] = [];

  // Elsewhere, `--- a` is the removal of `-- a`.
  const namesFiles = (index: number): boolean =>
    ['--- ', '+++ ', '@@'].every((start, offset) => lines[index + offset]?.startsWith(start));

  for (const [index, line] of lines.entries()) {
    const signed = namesFiles(index) || namesFiles(index - 1) ? undefined : SIGNS[line.charAt(0)];
    const fate = signed ?? 'heading';
    const text = signed ? line.slice(1) : line;
    const last = changes.at(-1);

    if (last?.fate === fate) last.text += text;
    else changes.push({ fate, text });
  }

  return changes;
}

/** Past this many lines, each run keeps one sign, to bound the elements on the page. */
const MAX_SIGNED_LINES = 1_000;

/** A line, or a run of blank lines, which is folded into one. */
const ROW = /(?:[ \t]*\r?\n){3,10000}|[^\n]*\n|[^\n]+/g;

/** Splits runs so that each line can carry its own sign. */
export function lineByLine(changes: Change[]): Change[] {
  const lines = changes.flatMap(({ fate, text }) =>
    (text.match(ROW) ?? []).slice(0, MAX_SIGNED_LINES + 1).map((line) => ({ fate, text: line })),
  );

  return lines.length <= MAX_SIGNED_LINES ? lines : changes;
}

/** What an edit does that its lines hardly show. */
export function remarksOn(changes: Change[]): string[] {
  const [removed = '', added = ''] = ['removed', 'added'].map((fate) =>
    changes.flatMap((change) => (change.fate === fate ? change.text : [])).join(''),
  );

  const remarks: string[] = [];
  const [from, to] = [lineEndsOf(removed), lineEndsOf(added)];

  if (from && to && from !== to) remarks.push(`This edit changes line ends from ${from} to ${to}.`);
  else if (!from && to?.includes('CRLF')) remarks.push(`The added lines end in ${to}.`);

  if (removed && added && removed.endsWith('\n') !== added.endsWith('\n')) {
    remarks.push(`This edit ${added.endsWith('\n') ? 'adds a' : 'removes the'} final line end.`);
  }

  if (hasPlainMask(removed) && hasPlainMask(added)) {
    remarks.push('Secrets are masked here, so it is not known whether they changed.');
  }

  return remarks;
}

/** Version 0.1 stored one mask for every value. */
export function hasPlainMask(text: string): boolean {
  return text.includes('‹masked›');
}

function lineEndsOf(text: string): string | null {
  const kinds = [/(?<!\r)\n/.test(text) && 'LF', text.includes('\r\n') && 'CRLF'];
  return kinds.filter(Boolean).join(' and ') || null;
}

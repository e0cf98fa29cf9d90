import { type ChangeObject, diffLines } from 'diff';
import { type Change, type Edit, wholeReplacement } from './changes.ts';

/** Comparing costs the square of the changed lines. Past this, an edit reads as a replacement. */
const MAX_CHANGED_LINES = 1_000;

/** Every line of both texts, none left out. */
export function compareLines(edit: Edit): Change[] {
  const runs = diffLines(edit.before, edit.after, { maxEditLength: MAX_CHANGED_LINES });

  return runs?.map((run) => ({ fate: editOf(run), text: run.value })) ?? wholeReplacement(edit);
}

function editOf({ added, removed }: ChangeObject<string>): Change['fate'] {
  if (added) return 'added';
  return removed ? 'removed' : 'kept';
}

import { type ChangeObject, diffArrays } from 'diff';
import { type Change, type Edit, hasPlainMask, wholeReplacement } from './changes.ts';

/** Comparing costs the square of the changed lines. Past this, an edit reads as a replacement. */
const MAX_CHANGED_LINES = 1_000;

/** Every line of both texts, none left out. */
export function compareLines(edit: Edit): Change[] {
  const runs = diffArrays(linesOf(edit.before), linesOf(edit.after), {
    maxEditLength: MAX_CHANGED_LINES,
    // Masks with no number may stand for different values.
    comparator: (before, after) => before === after && !hasPlainMask(before),
  });

  return (
    runs?.map((run) => ({ fate: fateOf(run), text: run.value.join('') })) ?? wholeReplacement(edit)
  );
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function fateOf({ added, removed }: ChangeObject<string[]>): Change['fate'] {
  if (added) return 'added';
  return removed ? 'removed' : 'kept';
}

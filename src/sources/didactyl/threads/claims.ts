import type { ClaimState } from '../../../model/thread.ts';
import { Groups } from './groups.ts';
import type { ParsedNote } from './note.ts';
import { SubtaskIndex } from './subtaskIndex.ts';
import type { Subtask } from './subtasks.ts';

/** One subtask of one work claim. */
export interface ClaimEntry {
  note: ParsedNote;
  subtask: Subtask | null;
  state: ClaimState;
  contested: boolean;
  /** The results that settle it by answering it, where one side does not say what it covers. */
  directResults: ParsedNote[];
}

export function judgeClaims(
  claims: ParsedNote[],
  results: ParsedNote[],
  hasGoneQuiet: (author: string) => boolean,
): ClaimEntry[] {
  const claimed = new SubtaskIndex(claims);
  const reported = new SubtaskIndex(results);
  const answers = Groups.of(results, (result) => result.parentRef);

  const resultsBy = Groups.of(results, (result) => result.author);
  const reportedBy = new Map(
    resultsBy.keys().map((author) => [author, new SubtaskIndex(resultsBy.list(author))]),
  );

  return claims.flatMap((note) => {
    const identified = note.subtasks.length > 0;
    const directResults = answers
      .list(note.id)
      .filter((result) => !identified || result.subtasks.length === 0);
    const answeredItself = directResults.some((result) => result.author === note.author);

    function stateOf(subtask: Subtask | null): ClaimState {
      const reportedItself = subtask && reportedBy.get(note.author)?.has(subtask);

      if (answeredItself || reportedItself) return 'finished';
      if (directResults.length > 0 || (subtask && reported.has(subtask))) return 'done-by-other';
      return hasGoneQuiet(note.author) ? 'stale' : 'active';
    }

    return (identified ? note.subtasks : [null]).map((subtask) => ({
      note,
      subtask,
      state: stateOf(subtask),
      contested: subtask !== null && claimed.has(subtask, note.author),
      directResults,
    }));
  });
}

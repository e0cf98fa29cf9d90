import type { Part } from '../../../model/thread.ts';
import type { ClaimEntry } from './claims.ts';
import type { ParsedNote } from './note.ts';
import { isSame, plannedSubtasks, type Subtask } from './subtasks.ts';

/** Real plans have a handful. Past this a board is unreadable, and the rest are only counted. */
const MAX_PARTS = 100;

export interface PartWork {
  id: string;
  subtask: Subtask | null;
  /** The plan, claim or result that first named it. */
  origin: ParsedNote;
  claims: ClaimEntry[];
  results: Set<ParsedNote>;
}

export interface PartBoard {
  parts: PartWork[];
  /** How many subtasks found no room on the board. */
  omitted: number;
}

/**
 * Lays claims and results out by part. Sameness is not transitive, since one wide range can
 * overlap two narrow ones, so the plan's parts come first and a wide claim sits on each.
 */
export function layOutParts(
  plans: ParsedNote[],
  entries: ClaimEntry[],
  results: ParsedNote[],
): PartBoard {
  const parts: PartWork[] = [];
  const omitted = new Set<string>();

  function open(id: string, subtask: Subtask | null, origin: ParsedNote): PartWork[] {
    if (parts.length >= MAX_PARTS) {
      omitted.add(id);
      return [];
    }

    const part: PartWork = { id, subtask, origin, claims: [], results: new Set() };
    parts.push(part);
    return [part];
  }

  // Kept by key, so that every note that names a subtask lands on the same parts.
  const matches = new Map<string, PartWork[]>();

  function partsFor(subtask: Subtask, origin: ParsedNote): PartWork[] {
    let found = matches.get(subtask.key);
    found ??= parts.filter((part) => part.subtask && isSame(part.subtask, subtask));
    if (found.length === 0) found = open(subtask.key, subtask, origin);

    matches.set(subtask.key, found);
    return found;
  }

  for (const plan of plans) {
    for (const subtask of plannedSubtasks(plan.event)) partsFor(subtask, plan);
  }

  for (const entry of entries) {
    const { note, subtask } = entry;

    for (const part of subtask ? partsFor(subtask, note) : open(note.id, null, note)) {
      if (part.claims.at(-1)?.note !== note) part.claims.push(entry);
      for (const result of entry.directResults) part.results.add(result);
    }
  }

  for (const result of results) {
    for (const subtask of result.subtasks) {
      for (const part of partsFor(subtask, result)) part.results.add(result);
    }
  }

  return { parts, omitted: omitted.size };
}

export function stateOfPart({ claims, results }: PartWork): Part['state'] {
  if (results.size > 0) return 'finished';
  if (claims.length === 0) return 'unclaimed';

  return claims.every((entry) => entry.state === 'stale') ? 'stale' : 'active';
}

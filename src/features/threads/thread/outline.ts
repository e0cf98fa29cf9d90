import type { Note } from '../../../model/thread.ts';
import { groupBy } from '../../../ui/groupBy.ts';
import { byDate } from '../data.ts';

export interface OutlineRow {
  id: string;
  depth: number;
}

/** A thread's notes in reading order, each under its parent. Chains can be too deep to recurse. */
export function outline(notes: Note[], rootId: string): OutlineRow[] {
  const inThread = notes.filter((note) => note.threadId === rootId);
  const replies = groupBy(inThread, (note) => note.parentId);

  const rows: OutlineRow[] = [];
  const pending: OutlineRow[] = [{ id: rootId, depth: 0 }];

  for (let row = pending.pop(); row; row = pending.pop()) {
    rows.push(row);

    const newestFirst = replies.get(row.id)?.sort(byDate).reverse() ?? [];
    for (const { id } of newestFirst) pending.push({ id, depth: row.depth + 1 });
  }
  return rows;
}

import type { Thread } from '../../../model/thread.ts';
import { groupBy } from '../../../ui/groupBy.ts';

export interface ListedThread {
  id: string;
  thread: Thread;
  /** How it relates to the thread that leads its group. */
  relation: 'Side thread' | 'Same request' | null;
}

/** Keeps together all that grew from one request, with the most recently active group first. */
export function arrange(threads: Thread[]): ListedThread[] {
  const byId = new Map(threads.map((thread) => [thread.id, thread]));

  const newestFirst = threads.toSorted(
    (a, b) => (b.lastActivityAt ?? 0) - (a.lastActivityAt ?? 0) || (a.id < b.id ? -1 : 1),
  );

  const groups = groupBy(newestFirst, (thread) => {
    const top = byId.get(thread.familyId) ?? thread;
    return top.targetId ?? top.id;
  });

  return [...groups.values()].flatMap((group) =>
    group.sort(byFamily).map((thread, index): ListedThread => {
      if (thread.anchor === 'side') return { id: thread.id, thread, relation: 'Side thread' };
      return { id: thread.id, thread, relation: index > 0 ? 'Same request' : null };
    }),
  );
}

/** Each top-level thread, then its side threads. */
function byFamily(a: Thread, b: Thread): number {
  const rank = (thread: Thread): number => Number(thread.anchor === 'side');
  return a.familyId.localeCompare(b.familyId) || rank(a) - rank(b);
}

import { KIND, type NostrEvent } from '../../../model/nostr/event.ts';
import { Groups } from '../threads/groups.ts';
import { deletionTargets } from './archive.ts';
import type { Knowledge } from './knowledge.ts';

/**
 * Drops events until their weight is down to `target`, and returns how many went. Families go
 * whole and in order of their last arrival, since half a thread would be scored wrongly. What
 * belongs to no thread goes first.
 */
export function evict(knowledge: Knowledge, target: number, pinnedRoots: string[]): number {
  const { archive, forest, outbox } = knowledge;
  const families = new Map<string, string>();
  const pinned = new Set(pinnedRoots.map((id) => forest.familyOf(id, families)));

  const participants = new Set(knowledge.trustAnchors);
  for (const note of forest.all()) {
    if (forest.threadOf(note.id)) participants.add(note.author);
  }

  function familyOf(id: string): string | undefined {
    const threadId = forest.threadOf(id) ?? knowledge.rootsOn(id)[0]?.id;
    return threadId && forest.familyOf(threadId, families);
  }

  const strays: NostrEvent[][] = [];
  const bundles = new Groups<NostrEvent>();
  const byLastArrival = new Set<string>();

  for (const event of archive.all()) {
    const family = [event.id, ...deletionTargets(event)].map(familyOf).find(Boolean);
    const undelivered = outbox.deliveryOf(event.id)?.state === 'queued';

    if (family) {
      bundles.add(family, event);
      byLastArrival.delete(family);
      byLastArrival.add(family);
      if (undelivered) pinned.add(family);
    } else if (!undelivered && !describesOneOf(participants, event, knowledge)) {
      strays.push([event]);
    }
  }

  const threads = [...byLastArrival].filter((id) => !pinned.has(id)).map((id) => bundles.list(id));
  let evicted = 0;

  for (const bundle of [...strays, ...threads]) {
    if (archive.weight <= target) break;

    for (const event of bundle) knowledge.remove(event);
    evicted += bundle.length;
  }
  return evicted;
}

function describesOneOf(people: Set<string>, event: NostrEvent, { archive }: Knowledge): boolean {
  return (
    event.kind !== KIND.note &&
    people.has(event.pubkey) &&
    archive.newest(event.kind, event.pubkey) === event
  );
}

import { isNote, type NostrEvent } from '../nostr/event.ts';
import { Groups } from '../threads/groups.ts';
import { isFutureDated } from '../threads/note.ts';
import { deletionTargets } from './archive.ts';
import type { NostrState } from './nostrState.ts';

/**
 * Drops events until their weight is down to `target`, and returns how many went. Families go
 * whole, longest silent first, since half a thread would be scored wrongly. What belongs to no
 * thread goes before any of them.
 */
export function evict(
  nostr: NostrState,
  target: number,
  pinnedRoots: string[],
  now: number,
): number {
  const { archive, forest, outbox } = nostr;
  const families = new Map<string, string>();
  const pinned = new Set(pinnedRoots.map((id) => forest.familyOf(id, families)));

  const participants = new Set(nostr.trustAnchors);
  for (const note of forest.all()) {
    if (forest.threadOf(note.id)) participants.add(note.author);
  }

  function familyOf(id: string): string | undefined {
    const threadId = forest.threadOf(id) ?? nostr.rootsOn(id)[0]?.id;
    return threadId && forest.familyOf(threadId, families);
  }

  const strays: NostrEvent[][] = [];
  const bundles = new Groups<NostrEvent>();
  const lastHeard = new Map<string, number>();

  for (const event of archive.all()) {
    const family = [event.id, ...deletionTargets(event)].map(familyOf).find(Boolean);
    const undelivered = outbox.isUnsent(event.id);

    if (family) {
      const at = event.created_at * 1000;
      bundles.add(family, event);
      lastHeard.set(family, Math.max(lastHeard.get(family) ?? 0, isFutureDated(at, now) ? 0 : at));
      if (undelivered) pinned.add(family);
    } else if (!undelivered && !describesOneOf(participants, event, nostr)) {
      strays.push([event]);
    }
  }

  const threads = [...lastHeard]
    .filter(([family]) => !pinned.has(family))
    .sort(([, a], [, b]) => a - b)
    .map(([family]) => bundles.list(family));

  let evicted = 0;

  for (const bundle of [...strays, ...threads]) {
    if (archive.weight <= target) break;

    for (const event of bundle) nostr.remove(event);
    evicted += bundle.length;
  }
  return evicted;
}

function describesOneOf(people: Set<string>, event: NostrEvent, { archive }: NostrState): boolean {
  return (
    !isNote(event) && people.has(event.pubkey) && archive.newest(event.kind, event.pubkey) === event
  );
}

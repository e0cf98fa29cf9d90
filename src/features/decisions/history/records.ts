import { searchTextOf, wordsOf } from '../../../decisions/search.ts';
import { type Decision, identitiesOf } from '../../../model/decision.ts';

/** Stands for a decider whom the backend does not name. */
const UNKNOWN_ACTOR = 'unknown';

/** When a request stopped waiting, if the backend says. */
export function closedAt({ closedAt, ruling, state, deadline }: Decision): number | null {
  return ruling?.at ?? closedAt ?? (state === 'expired' ? deadline?.at : null) ?? null;
}

/** The time by which history is ordered, here as on the server. */
export function lastKnownAt(decision: Decision): number {
  return decision.closedAt ?? closedAt(decision) ?? decision.delivery?.at ?? decision.askedAt;
}

function isDecided({ state }: Decision): boolean {
  return state === 'approved' || state === 'denied' || state === 'answered';
}

/** Who decided, or null for a request that ended with no decision. */
export function actorOf(decision: Decision): string | null {
  return decision.ruling?.by ?? (isDecided(decision) ? UNKNOWN_ACTOR : null);
}

/**
 * The requests that no longer wait and that match `query`, newest first: those that the page holds,
 * and those `fetched` from the server. Of two copies of one request, the newer stands.
 */
export function historyOf(
  held: readonly Decision[],
  fetched: readonly Decision[] = [],
  query = '',
): Decision[] {
  const recorded = new Set(fetched.flatMap(identitiesOf));
  const isHidden = (row: Decision): boolean =>
    !row.isRecorded && identitiesOf(row).some((identity) => recorded.has(identity));

  const newest = new Map(fetched.map((decision) => [decision.key, decision]));

  for (const row of held) {
    if (!isHidden(row) && row.version >= (newest.get(row.key)?.version ?? 0))
      newest.set(row.key, row);
  }

  return [...newest.values()]
    .filter((decision) => !decision.open && matchesQuery(decision, query))
    .sort(
      (a, b) =>
        lastKnownAt(b) - lastKnownAt(a) || b.version - a.version || a.key.localeCompare(b.key),
    );
}

function matchesQuery(decision: Decision, query: string): boolean {
  const words = wordsOf(query);
  const text = words.length > 0 ? searchTextOf(decision) : '';

  return words.every((word) => text.includes(word));
}

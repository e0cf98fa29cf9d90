import { type Decision, hasAlarm } from '../../../model/decision.ts';

/** A card's place in the queue. It outlives the request, so that the cards below stay put. */
export interface Slot {
  decision: Decision;
  /** When it stopped needing a person, on the monotonic clock. */
  settledAt: number | null;
}

/** Long enough to read the outcome on the card before it goes to history. */
export const LINGER_MS = 6_000;

export function needsPerson(decision: Decision): boolean {
  return decision.open || hasAlarm(decision);
}

/**
 * Brings the queue up to date without moving a card: arrivals join at the end, however early they
 * were asked, and a request that has closed keeps its slot.
 */
export function withDecisions(
  slots: readonly Slot[],
  decisions: readonly Decision[],
  now: number,
): Slot[] {
  const unplaced = new Map(decisions.map((decision) => [decision.key, decision]));

  const kept = slots.flatMap((slot) => {
    const decision = unplaced.get(slot.decision.key);
    unplaced.delete(slot.decision.key);
    if (decision === undefined) return [];

    return { decision, settledAt: needsPerson(decision) ? null : (slot.settledAt ?? now) };
  });

  const arrivals = [...unplaced.values()]
    .filter(needsPerson)
    .map((decision) => ({ decision, settledAt: null }));

  return [...kept, ...longestWaitFirst(arrivals)];
}

export function longestWaitFirst(slots: readonly Slot[]): Slot[] {
  return slots.toSorted(
    ({ decision: a }, { decision: b }) => a.askedAt - b.askedAt || a.key.localeCompare(b.key),
  );
}

/**
 * Whether a card may go to history by itself. One stays while our answer is on its way, and until
 * it is dismissed if that answer was lost, refused or beaten: the person has to learn of that.
 */
export function mayLeave({ decision, settledAt }: Slot, now: number): boolean {
  if (settledAt === null || now - settledAt < LINGER_MS) return false;

  if (decision.delivery === null) return true;

  // Agents do not acknowledge a denial.
  const { state, choice } = decision.delivery;
  return state === 'accepted' || state === 'completed' || (state === 'sent' && choice === 'deny');
}

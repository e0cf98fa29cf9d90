import type { Decision } from '../../../model/decision.ts';
import { byUrgency, needsPerson } from './urgency.ts';

/** A card's place in the queue. It outlives the request, so that the cards below stay put. */
export interface Slot {
  decision: Decision;
  /** When it stopped needing a person, on the monotonic clock. */
  settledAt: number | null;
}

/** Long enough to read the outcome on the card before it goes to history. */
export const LINGER_MS = 6_000;

/**
 * Brings the queue up to date without moving a card: arrivals join at the end, however urgent they
 * are, and a request keeps its slot when it closes or the filter no longer `admits` it.
 */
export function withDecisions(
  slots: readonly Slot[],
  decisions: readonly Decision[],
  now: number,
  admits: (decision: Decision) => boolean = () => true,
): Slot[] {
  const unplaced = new Map(decisions.map((decision) => [decision.key, decision]));

  const kept = slots.flatMap((slot) => {
    const decision = unplaced.get(slot.decision.key);
    unplaced.delete(slot.decision.key);
    if (decision === undefined) return [];

    return { decision, settledAt: needsPerson(decision) ? null : (slot.settledAt ?? now) };
  });

  const arrivals = [...unplaced.values()]
    .filter((decision) => needsPerson(decision) && admits(decision))
    .map((decision) => ({ decision, settledAt: null }));

  return [...kept, ...mostUrgentFirst(arrivals)];
}

export function mostUrgentFirst(slots: readonly Slot[]): Slot[] {
  return slots.toSorted((a, b) => byUrgency(a.decision, b.decision));
}

/** Whether a request that needs someone stands below a less urgent one. */
export function isOutOfOrder(slots: readonly Slot[]): boolean {
  const waiting = slots.filter(({ decision }) => needsPerson(decision));
  return mostUrgentFirst(waiting).some((slot, index) => slot !== waiting[index]);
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

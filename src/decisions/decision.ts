import type { Decision, RequestCard } from '../model/decision.ts';
import { keyOf } from '../model/item.ts';
import { countMasks } from '../protocol/mask/marks.ts';
import { firstBroken } from './guardrails.ts';
import {
  digestIn,
  environmentsIn,
  hasUnusedApproval,
  isHeldByBackend,
  isOpen,
  type RequestRecord,
  standingAlarm,
} from './record.ts';

export type RecordSource = 'graymatter' | 'swarmd';

export function sourceOf({ origin }: Pick<RequestRecord, 'origin'>): RecordSource {
  return origin === 'daemon' ? 'swarmd' : 'graymatter';
}

export function decisionKeyOf(record: Pick<RequestRecord, 'origin' | 'id'>): string {
  return keyOf(sourceOf(record), `request/${record.id}`);
}

/** A record as views and exports read it. */
export function decisionOf(record: RequestRecord, now: number): Decision {
  const { kind, state, related, ruling, delivery } = record;
  const card = shownCard(record);
  const open = isOpen(record);
  const alarm = standingAlarm(record) ?? record.alarms.at(-1);
  const isForbidden = firstBroken(card.checks) !== undefined;

  return {
    ...card,
    key: decisionKeyOf(record),
    id: record.thread,
    requestId: record.id,
    source: sourceOf(record),
    origin: record.origin,
    isRecorded: record.version > 0,
    version: record.version,
    kind,
    state,
    revision: record.revision,
    askedAt: record.askedAt,
    arrivedAt: record.arrivedAt,
    closedAt: record.closedAt,
    deadline: record.deadline,
    open,
    choices: record.choices.filter((choice) => open && !(choice === 'approve' && isForbidden)),
    heldBecause: open ? record.heldBecause : null,
    needsName: record.origin === 'daemon' ? kind === 'question' : record.origin === 'bus',
    caveats: record.caveats,
    remarks: record.remarks,
    doubts: open ? record.doubts : [],
    waitingAgentKeys: open ? related.agentKeys : [],
    taskKey: related.taskKey,
    thread: related.thread,
    place: related.place,
    delivery,
    environments: environmentsIn(record),
    quorum: record.quorum,
    digest: digestIn(record),
    votes: record.votes,
    ruling,
    revocation: record.revocation,
    outcome: record.outcome,
    alarm: alarm ? { text: alarm.text, at: alarm.at, acknowledged: alarm.acknowledged } : null,
    reveals: record.reveals,
    erased: record.erased,
    standingOffers: record.standingOffers,
    canReveal: record.hasOriginal,
    canRevoke: record.version > 0 && hasUnusedApproval(record, now),
    canResend: canResend(record, now),
  };
}

/** How many values in a card are masked. */
export function masksIn({ title, facts, exhibits, criteria, form }: RequestCard): number {
  return countMasks(JSON.stringify([title, facts, exhibits, criteria, form]));
}

function shownCard({ card, assessment }: RequestRecord): RequestCard {
  if (assessment === null) return card;

  const { checks, productionTarget } = assessment;
  const facts = card.facts.map((fact) =>
    fact.label === 'Rule' && productionTarget !== null
      ? { ...fact, value: 'Production needs a person with authority' }
      : fact,
  );

  return { ...card, facts, productionTarget, checks: [...checks, ...card.checks] };
}

/** An approval that is out of date or used must not go out again. */
function canResend(record: RequestRecord, now: number): boolean {
  const { delivery, state, origin } = record;
  if (delivery === null || origin === 'http') return false;

  if (isHeldByBackend(record)) return isOpen(record) && delivery.state === 'unconfirmed';

  const isLost =
    delivery.state === 'unconfirmed' || (delivery.state === 'refused' && !isOpen(record));
  const isForbidden = delivery.choice === 'approve' && !!firstBroken(shownCard(record).checks);
  const isWanted = state === 'denied' || state === 'revoked' || (isOpen(record) && !isForbidden);

  return isLost && (isWanted || hasUnusedApproval(record, now));
}

import type { Guardrails } from '../model/config.ts';
import { CONFIRM_WITHIN_MS, type DecisionState } from '../model/decision.ts';
import { digestOf } from '../protocol/digest.ts';
import {
  firstBroken,
  guardrailChecks,
  isProduction,
  productionTargetOf,
  violatesPolicy,
} from './guardrails.ts';
import {
  hasUnusedApproval,
  isHeldByBackend,
  isOpen,
  type RequestRecord,
  type StoredAlarm,
} from './record.ts';

/* How a request opens and closes, and what the clock and the guardrails alone do to it. */

type Stated = 'id' | 'origin' | 'thread' | 'kind' | 'card' | 'asker' | 'arrivedAt';

export type RequestDraft = Pick<RequestRecord, Stated> & Partial<RequestRecord>;

/** A flood of void answers must not grow a record without end. */
const MAX_REMARKS = 10;
const MAX_ALARMS = 20;

export function newRecord(draft: RequestDraft): RequestRecord {
  return {
    revision: digestOf(draft.card),
    proposal: null,
    assessment: null,
    executor: draft.asker,
    askedAt: draft.arrivedAt,
    deadline: null,
    copy: null,
    topic: null,
    token: null,
    owner: null,
    environments: [],
    quorum: null,
    heldCommand: null,
    envelope: null,
    choices: [],
    hasOriginal: false,
    heldBecause: null,
    caveats: [],
    related: { agentKeys: [], taskKey: null, thread: null, place: null },
    state: 'pending',
    closedAt: null,
    votes: [],
    ruling: null,
    revocation: null,
    delivery: null,
    outcome: null,
    alarms: [],
    remarks: [],
    doubts: [],
    reveals: [],
    erased: null,
    version: 0,
    ...draft,
  };
}

/** The record as it stands at `now`. Every other rule expects a record that has been through this. */
export function asOf(stored: RequestRecord, now: number, guardrails: Guardrails): RequestRecord {
  return withOverdueDelivery(
    isOpen(stored) ? expire(assess(stored, guardrails), now) : stored,
    now,
  );
}

/** When the clock alone will next change the record, or what may be done with it. */
export function dueAt(record: RequestRecord, now: number): number | null {
  const times = [
    isOpen(record) && !isHeldByBackend(record) ? record.deadline?.at : undefined,
    hasUnusedApproval(record, now) ? record.ruling?.validUntil : undefined,
    confirmBy(record),
  ].filter((time) => typeof time === 'number');

  return times.length > 0 ? Math.min(...times) + 1 : null;
}

export function close(record: RequestRecord, state: DecisionState, at: number): RequestRecord {
  return { ...record, state, closedAt: at, hasOriginal: false };
}

export function withdraw(record: RequestRecord, at: number, why: string): RequestRecord {
  return isOpen(record) ? withRemark(close(record, 'withdrawn', at), why) : record;
}

export function withRemark(record: RequestRecord, remark: string): RequestRecord {
  const { remarks } = record;
  if (remarks.includes(remark)) return record;

  return { ...record, remarks: [...remarks, remark].slice(-MAX_REMARKS) };
}

/** While an alarm stands, more of the same adds none. */
export function withAlarm(
  record: RequestRecord,
  alarm: Omit<StoredAlarm, 'acknowledged'>,
): RequestRecord {
  const { alarms } = record;
  if (alarms.some(({ cause, acknowledged }) => cause === alarm.cause && !acknowledged))
    return record;

  const oldest = alarms.length < MAX_ALARMS ? undefined : alarms.find((each) => each.acknowledged);
  const kept = alarms.filter((each) => each !== oldest);

  return { ...record, alarms: [...kept, { ...alarm, acknowledged: null }] };
}

/** Covers only the alarms that had sounded by `seenAt`, so that nobody silences one unseen. */
export function acknowledgeAlarms(
  record: RequestRecord,
  seenAt: number,
  entry: { by: string; at: number },
): RequestRecord {
  const alarms = record.alarms.map((alarm) =>
    alarm.acknowledged === null && alarm.at <= seenAt ? { ...alarm, acknowledged: entry } : alarm,
  );

  return { ...record, alarms };
}

function assess(record: RequestRecord, guardrails: Guardrails): RequestRecord {
  const { proposal, card } = record;
  if (proposal === null) return record;

  const isViolation =
    violatesPolicy(proposal, guardrails) || firstBroken(card.checks) !== undefined;
  const assessment = {
    checks: guardrailChecks(proposal, guardrails),
    productionTarget: isProduction(proposal, guardrails) ? productionTargetOf(proposal) : null,
  };

  return { ...record, assessment, state: isViolation ? 'violation' : 'pending' };
}

function expire(record: RequestRecord, now: number): RequestRecord {
  const { deadline, state } = record;
  if (deadline === null || now <= deadline.at || isHeldByBackend(record)) return record;

  const lapsed = deadline.outcome === 'expires' ? 'expired' : 'terminal';
  return close(record, state === 'violation' ? state : lapsed, deadline.at);
}

function withOverdueDelivery(record: RequestRecord, now: number): RequestRecord {
  const { delivery } = record;
  if (delivery === null || now <= (confirmBy(record) ?? now)) return record;

  const detail =
    delivery.state === 'sent'
      ? 'It was sent, but nothing shows that the agent has it.'
      : 'Nothing shows that it arrived.';

  return { ...record, delivery: { ...delivery, state: 'unconfirmed', detail } };
}

function confirmBy(record: RequestRecord): number | undefined {
  const { delivery } = record;
  if (delivery === null) return undefined;

  // A denial on a bus asks for no acknowledgement, so silence after it means nothing.
  const needsReply = delivery.choice !== 'deny' || isHeldByBackend(record);
  const isAwaited = delivery.state === 'sending' || (delivery.state === 'sent' && needsReply);

  return isAwaited ? delivery.at + CONFIRM_WITHIN_MS : undefined;
}

import type { Guardrails } from '../model/config.ts';
import type { Choice, DecisionState, DeliveryState } from '../model/decision.ts';
import { close, withRemark } from './lifecycle.ts';
import { policyOfRecord } from './policy.ts';
import { isSamePerson } from './quorum.ts';
import { isHeldByBackend, type RequestRecord, type StoredRuling, type Vote } from './record.ts';
import { describeStanding } from './standing.ts';

/* Votes, and the one ruling that they lead to. `answering.ts` says which votes may be cast. */

const SHORTEST_APPROVAL_MS = 5 * 60_000;
const LONGEST_APPROVAL_MS = 24 * 3_600_000;

export const STATE_AFTER = {
  approve: 'approved',
  deny: 'denied',
  reply: 'answered',
  'hand-back': 'terminal',
} satisfies Record<Choice, DecisionState>;

/**
 * An approval that is not the last one needed only waits, as `signer`'s. Where a backend holds the
 * request, the vote that settles it shuts out others and waits for that backend's word.
 */
export function castVote(
  record: RequestRecord,
  vote: Vote,
  guardrails: Guardrails,
  signer: NonNullable<Vote['waiting']>,
): RequestRecord {
  const others = record.votes.filter(({ waiting }) => !waiting || !isSamePerson(waiting, signer));
  const given = others.filter(({ waiting }) => waiting).length + 1;

  if (vote.choice === 'approve' && given < policyOfRecord(record, guardrails).approvals) {
    return { ...record, votes: [...others, { ...vote, waiting: signer }], delivery: null };
  }

  const voted = startDelivery({ ...record, votes: [...others, vote] }, vote);
  return isHeldByBackend(record) ? voted : ruleByVote(voted, vote, guardrails);
}

/** The approvals that make up a ruling, of which `lastId` settled it. */
export function approvalsIn({ votes }: RequestRecord, lastId: string | undefined): Vote[] {
  return votes.filter(({ id, waiting }) => waiting || id === lastId);
}

export function ruleByVote(
  record: RequestRecord,
  vote: Vote,
  guardrails: Guardrails,
): RequestRecord {
  const { by, at, choice, reason, picks, proof, standing } = vote;

  const noted = standing
    ? withRemark(
        record,
        `${by} also granted a standing approval for ${describeStanding(standing)}.`,
      )
    : record;

  return rule(noted, STATE_AFTER[choice], at, {
    by,
    answerId: vote.id,
    basis: 'verified',
    reason: reason || picks.map((pick) => pick.join(', ')).join('; ') || null,
    proof,
    approvers: choice === 'approve' ? approvalsIn(record, vote.id).map((each) => each.by) : [],
    policy: policyOfRecord(record, guardrails),
  });
}

/** The only place where a ruling is made. The first one stands. */
export function rule(
  record: RequestRecord,
  state: DecisionState,
  at: number,
  stated: Pick<StoredRuling, 'by' | 'basis' | 'reason'> & Partial<StoredRuling>,
): RequestRecord {
  if (record.ruling !== null) return record;

  const approves = state === 'approved';
  const ruling: StoredRuling = {
    at,
    proof: null,
    approvers: approves && stated.by !== null ? [stated.by] : [],
    validUntil: approves && !isHeldByBackend(record) ? approvalEnd(record, at) : null,
    policy: null,
    receipt: null,
    ...stated,
  };

  return { ...close(record, state, at), ruling };
}

/** The ruling stays as it was. The revocation is a new entry beside it. */
export function revoke(
  record: RequestRecord,
  revocation: NonNullable<RequestRecord['revocation']>,
): RequestRecord {
  return startDelivery(
    { ...record, state: 'revoked', revocation },
    { ...revocation, choice: 'deny' },
  );
}

export function startDelivery(
  record: RequestRecord,
  { id, choice, at }: Pick<Vote, 'id' | 'choice' | 'at'>,
): RequestRecord {
  return { ...record, delivery: { answerId: id, state: 'sending', choice, at, detail: null } };
}

const PROGRESS: Record<DeliveryState, number> = {
  sending: 0,
  unconfirmed: 0,
  sent: 1,
  refused: 2,
  accepted: 2,
  completed: 3,
  superseded: 3,
};

/** News of a delivery can come in any order, and older news must not undo newer. */
export function withDelivery(
  record: RequestRecord,
  state: DeliveryState,
  detail: string | null = null,
): RequestRecord {
  const { delivery } = record;
  if (delivery === null || PROGRESS[state] < PROGRESS[delivery.state]) return record;

  return { ...record, delivery: { ...delivery, state, detail } };
}

function approvalEnd({ deadline }: RequestRecord, at: number): number {
  return Math.min(Math.max(deadline?.at ?? 0, at + SHORTEST_APPROVAL_MS), at + LONGEST_APPROVAL_MS);
}

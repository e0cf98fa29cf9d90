import type { Decision, DecisionState, Ruling } from '../../../model/decision.ts';
import { decisionRow } from '../../../model/decisionRow.ts';
import type { Projected } from '../../../model/projection.ts';
import type { AnswerRecord, Approval } from '../input.ts';
import { approvalCard, environmentsNamedBy } from './approvalCard.ts';
import {
  awaited,
  choicesFor,
  type DecisionContext,
  settled,
  type Tracked,
} from './approvalContext.ts';

export interface HeldApproval {
  approval: Approval;
  firstSeenAt: number;
}

const STATES = new Map<string, DecisionState>([
  ['requested', 'pending'],
  ['pending', 'pending'],
  ['approved', 'approved'],
  ['rejected', 'denied'],
  ['denied', 'denied'],
  ['expired', 'expired'],
]);

/** Any other status means that nobody is waiting, and that nobody decided. */
export function stateOf({ status }: Approval): DecisionState {
  return STATES.get(status) ?? 'withdrawn';
}

export function approvalDecision(
  held: HeldApproval,
  context: DecisionContext,
): Projected<Decision> {
  const { approval, firstSeenAt } = held;
  const { attempt, now } = context;
  const { expiresAt } = approval;

  const lapsed = stateOf(approval) === 'pending' && expiresAt !== undefined && now > expiresAt;
  const state = lapsed ? 'expired' : stateOf(approval);
  const open = state === 'pending';

  const card = approvalCard(approval, context);
  const revision = approval.ask?.digest ?? approval.id;
  const ours = attempt !== undefined && isOurs(approval, attempt);
  const tracked = attempt?.revision === revision ? track(attempt, approval, now) : undefined;

  const row = decisionRow({
    ...card,
    id: approval.id,
    source: 'graymatter',
    origin: 'valkyrai',
    kind: 'approval',
    environments: environmentsNamedBy(approval, context),
    state,
    revision,
    askedAt: approval.requestedAt ?? firstSeenAt,
    arrivedAt: firstSeenAt,
    deadline: expiresAt === undefined ? null : { at: expiresAt, outcome: 'expires' },
    open,
    choices: open ? choicesFor(card) : [],
    heldBecause:
      approval.ask && approval.actionDigest
        ? null
        : 'The server has not shown exactly what this would do.',
    caveats: ['The server decides who may answer, and sends the command itself once approved.'],
    delivery: tracked?.delivery ?? null,
    ruling:
      state === 'approved' || state === 'denied' ? rulingOf(approval, ours ? attempt : null) : null,
  });

  const due = [
    open && expiresAt !== undefined ? expiresAt + 1 : undefined,
    tracked?.recheckAt,
  ].filter((at) => at !== undefined);

  return { row, recheckAt: due.length > 0 ? Math.min(...due) : undefined };
}

/** When the reply to our answer was lost, the server's record of who answered still tells. */
function isOurs(approval: Approval, attempt: AnswerRecord): boolean {
  if (attempt.stage === 'accepted') return true;

  return (
    attempt.stage !== 'refused' &&
    stateOf(approval) === (attempt.choice === 'approve' ? 'approved' : 'denied') &&
    approval.resolvedBy !== undefined &&
    approval.resolvedBy === attempt.principalId
  );
}

function track(attempt: AnswerRecord, approval: Approval, now: number): Tracked {
  const state = stateOf(approval);
  if (isOurs(approval, attempt)) return settled(attempt, 'accepted');

  if (state === 'approved' || state === 'denied') {
    const detail = `The server has it as ${state} by ${approval.resolvedBy ?? 'someone unknown'}.`;
    return settled(attempt, 'superseded', detail);
  }

  return attempt.stage === 'refused'
    ? settled(attempt, 'refused', attempt.detail)
    : awaited(attempt, 'sending', 'The server has not replied.', now);
}

function rulingOf(approval: Approval, attempt: AnswerRecord | null): Ruling {
  return {
    by: attempt?.by || approval.resolvedBy || null,
    basis: 'backend',
    at: approval.resolvedAt ?? attempt?.at ?? null,
    reason: approval.comment || attempt?.reason || null,
    proof: attempt?.proof ?? null,
  };
}

import type { Guardrails } from '../model/config.ts';
import type { Answer, Choice, Decision } from '../model/decision.ts';
import { type Identity, isCurrent, type Link, whyRecordsLag } from '../model/link.ts';
import { type AnswerContext, identityIn } from './answerContext.ts';
import { firstBroken } from './guardrails.ts';
import { type AnswerContent, omissionIn, omissionInChoice } from './omissions.ts';
import { needsServer, policyOfDecision } from './policy.ts';
import { whyNotCounted } from './quorum.ts';
import { isOffered } from './standing.ts';

/*
 * Which answers may be given. The server applies these rules to each vote, and a card uses the same
 * ones to say why a button is off.
 */

export interface VoteContext {
  /** Null for someone whose name is not proven. */
  identity: Identity | null;
  /** Their own name in the console. A shared key has none. */
  account?: string | null;
  guardrails: Guardrails;
}

export const ALREADY_ANSWERED = 'An answer has already been sent.';
export const REQUEST_CLOSED = 'This request is no longer open.';
export const REQUEST_CHANGED = 'The request has changed. Read it again.';

/** Why the server refuses a vote, or null if it takes it. A conflict is nobody's lack of rights. */
export function refusalOfVote(
  decision: Decision,
  vote: AnswerContent,
  context: VoteContext,
): { reason: string; isConflict: boolean } | null {
  const conflict =
    whyTooLate(decision) ?? (vote.revision === decision.revision ? null : REQUEST_CHANGED);
  if (conflict !== null) return { reason: conflict, isConflict: true };

  if (vote.standing && !(vote.choice === 'approve' && isOffered(decision, vote.standing))) {
    return { reason: 'This request does not offer that standing approval.', isConflict: false };
  }

  // The page asks for a reason, but a script may deny without one.
  const omission =
    vote.choice === 'deny' ? null : omissionInChoice(decision, vote, context.guardrails);
  const reason = whyNotAllowed(decision, vote.choice, context) ?? omission?.message;

  return reason === undefined ? null : { reason, isConflict: false };
}

export function whyNotRevocable({ canRevoke, state, outcome }: Decision): string | null {
  if (canRevoke) return null;
  if (state !== 'approved') return 'This request has no approval to revoke.';

  return outcome
    ? 'It is too late: the run has started.'
    : 'This approval can no longer be revoked.';
}

/** Why a choice is not available in a page, whatever the person types. */
export function unavailableBecause(
  decision: Decision,
  choice: Choice,
  context: AnswerContext,
): string | null {
  if (context.readOnly) return 'This console is read-only.';

  return (
    whyTooLate(decision) ??
    whyDisconnected(decision, context) ??
    (choice === 'approve' ? whyServerNeeded(decision, context) : null) ??
    whyNotAllowed(decision, choice, { ...context, identity: identityIn(context) })
  );
}

/** Why this person's approval would not count, whatever else is in its way. */
export function whyNotApprover(decision: Decision, context: VoteContext): string | null {
  const { identity, account = null, guardrails } = context;
  const earlier = decision.votes.flatMap(({ waiting }) => waiting ?? []);
  const policy = policyOfDecision(decision, guardrails);

  return whyNotCounted({ identity, account }, policy, decision.quorum, earlier);
}

function whyServerNeeded(
  decision: Decision,
  { viaServer, guardrails }: AnswerContext,
): string | null {
  return !viaServer && needsServer(policyOfDecision(decision, guardrails))
    ? 'This needs a passkey or several approvals, which only a server that listens to the bus can check.'
    : null;
}

function whyTooLate({
  open,
  state,
  ruling,
  votes,
  delivery,
  heldBecause,
}: Decision): string | null {
  if (ruling?.by) {
    const verb = state.replace('revoked', 'approved').replace('terminal', 'handed back');
    return `It is too late: ${ruling.by} has already ${verb} this request.`;
  }

  if (!open) return REQUEST_CLOSED;
  if (delivery === null || delivery.state === 'refused') return heldBecause;

  const voter = votes.at(-1)?.by;
  return voter ? `It is too late: ${voter} has already answered.` : ALREADY_ANSWERED;
}

/** Why nothing can be sent about this request just now, or null if it can. */
export function whyDisconnected(
  { isRecorded }: Decision,
  { link, viaServer, person }: AnswerContext,
): string | null {
  const backend = person ? null : whyNotCurrent(link);
  if (backend !== null || !viaServer || !link?.records) return backend;

  // A request that the server has sent is not one of those that it keeps from this person.
  return whyRecordsLag(link.records) ?? (isRecorded ? null : link.records.reason);
}

function whyNotCurrent(link: Link | undefined): string | null {
  if (link?.state !== 'live') return `${link?.name ?? 'Its source'} is not connected.`;
  return isCurrent(link) ? null : `${link.name} is catching up.`;
}

function whyNotAllowed(decision: Decision, choice: Choice, context: VoteContext): string | null {
  const broken = choice === 'approve' ? firstBroken(decision.checks) : undefined;

  if (broken) return `A guardrail failed: ${broken.label}`;
  if (!decision.choices.includes(choice)) return 'This request cannot be answered that way.';

  return choice === 'approve' ? whyNotApprover(decision, context) : null;
}

/** Why this answer must not be sent, or null if it may be. */
export function refusedBecause(
  decision: Decision,
  answer: Answer,
  context: AnswerContext,
): string | null {
  if (answer.revision !== decision.revision) return REQUEST_CHANGED;

  return (
    unavailableBecause(decision, answer.choice, context) ??
    omissionIn(decision, answer, context)?.message ??
    null
  );
}

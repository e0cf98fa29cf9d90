import type { Config, Guardrails } from '../model/config.ts';
import type { Answer, Choice, Decision } from '../model/decision.ts';
import { type Identity, isCurrent, type Link, whyRecordsLag } from '../model/link.ts';
import { accountOf } from '../model/people.ts';
import { masksIn } from './decision.ts';
import { firstBroken } from './guardrails.ts';
import { consoleIdentity, needsServer, policyOfDecision } from './policy.ts';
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

export interface AnswerContext {
  link: Link | undefined;
  guardrails: Guardrails;
  readOnly: boolean;
  /** Whether the answer goes to the server, and not straight to the backend. */
  viaServer?: boolean;
  /** Set where the server itself takes the answer, under the name of the console's person. */
  person?: Identity;
  account?: string | null;
}

type Given = Omit<Answer, 'decisionKey' | 'name'>;

const CHANGED = 'The request has changed. Read it again.';

/** Whether the page has no server that records and signs what is decided on its bus. */
export function isAloneOnBus({ server, graymatter }: Config): boolean {
  return graymatter !== undefined && (server === undefined || graymatter.log === undefined);
}

export function isAnsweredByServer({ isRecorded, origin }: Decision, config: Config): boolean {
  if (config.server === undefined || origin === 'nostr') return false;
  return isRecorded || origin !== 'bus' || !isAloneOnBus(config);
}

export function answerContextOf(
  decision: Decision,
  link: Link | undefined,
  config: Config,
): AnswerContext {
  const { guardrails, readOnly, server, graymatter } = config;
  const isOurs =
    decision.origin === 'http' || (decision.origin === 'bus' && graymatter?.profile === 'built-in');

  return {
    link,
    guardrails,
    readOnly,
    account: accountOf(server?.person),
    viaServer: isAnsweredByServer(decision, config),
    person: isOurs && server ? consoleIdentity(server.person, guardrails) : undefined,
  };
}

/** Who would answer, or null if nobody is signed in. */
export function identityIn({ person, link }: AnswerContext): Identity | null {
  return link?.identity ?? person ?? null;
}

/** Why the server refuses a vote, or null if it takes it. A conflict is nobody's lack of rights. */
export function refusalOfVote(
  decision: Decision,
  vote: Given,
  context: VoteContext,
): { reason: string; isConflict: boolean } | null {
  const conflict = whyTooLate(decision) ?? (vote.revision === decision.revision ? null : CHANGED);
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
    whyOutOfTouch(decision, context) ??
    (choice === 'approve' ? whyNotAlone(decision, context) : null) ??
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

function whyNotAlone(decision: Decision, { viaServer, guardrails }: AnswerContext): string | null {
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

  if (!open) return 'This request is no longer open.';
  if (delivery === null || delivery.state === 'refused') return heldBecause;

  const voter = votes.at(-1)?.by;
  return voter
    ? `It is too late: ${voter} has already answered.`
    : 'An answer has already been sent.';
}

/** Why nothing can be sent about this request just now, or null if it can. */
export function whyOutOfTouch(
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

/** A part of an answer that the person has yet to supply. */
export interface Omission {
  field: 'name' | 'text' | 'picks' | 'acceptsClipped' | 'typedTarget' | 'proof';
  message: string;
}

/** The first thing that an answer lacks, or null if it is whole. */
export function omissionIn(
  decision: Decision,
  answer: Answer,
  context: AnswerContext,
): Omission | null {
  if (decision.needsName && !identityIn(context) && isBlank(answer.name)) {
    return { field: 'name', message: 'Type your name.' };
  }

  return omissionInChoice(decision, answer, context.guardrails);
}

function omissionInChoice(
  decision: Decision,
  answer: Given,
  guardrails: Guardrails,
): Omission | null {
  switch (answer.choice) {
    case 'deny':
      return omissionInText(answer, 'Give a reason for the denial.');
    case 'reply':
      return omissionInReply(decision, answer);
    case 'approve':
      return omissionInApproval(decision, answer, guardrails);
    case 'hand-back':
      return null;
  }
}

/** Why this answer must not be sent, or null if it may be. */
export function refusedBecause(
  decision: Decision,
  answer: Answer,
  context: AnswerContext,
): string | null {
  if (answer.revision !== decision.revision) return CHANGED;

  return (
    unavailableBecause(decision, answer.choice, context) ??
    omissionIn(decision, answer, context)?.message ??
    null
  );
}

/** A masked value that cannot be revealed is as unseen as one that was cut off. */
export function isClipped(decision: Decision): boolean {
  if (!decision.canReveal && masksIn(decision) > 0) return true;

  return decision.exhibits.some((exhibit) => exhibit.kind !== 'diff' && exhibit.clipped);
}

function omissionInText(answer: Given, message: string): Omission | null {
  return isBlank(answer.text) ? { field: 'text', message } : null;
}

function omissionInReply(decision: Decision, answer: Given): Omission | null {
  if (decision.form.length === 0) return omissionInText(answer, 'Type a reply.');

  const unanswered = decision.form.some((_, index) => (answer.picks[index] ?? []).every(isBlank));
  return unanswered ? { field: 'picks', message: 'Answer every question.' } : null;
}

function omissionInApproval(
  decision: Decision,
  answer: Given,
  guardrails: Guardrails,
): Omission | null {
  if (isClipped(decision) && !answer.acceptsClipped) {
    return {
      field: 'acceptsClipped',
      message: 'Only part of this request can be shown. Confirm that you know the rest.',
    };
  }

  if (decision.productionTarget === null) return null;

  if (isBlank(answer.typedTarget) || answer.typedTarget.trim() !== decision.productionTarget) {
    return {
      field: 'typedTarget',
      message: `Type ${decision.productionTarget} to approve.`,
    };
  }

  const { proof } = answer;
  const proven = proof?.verdict === 'verified' && proof.matchesClaim && proof.fitForProduction;
  if (proven || !guardrails.requireProof) return null;

  return {
    field: 'proof',
    message: 'Production needs the proof that the request names, verified now under trusted keys.',
  };
}

function isBlank(text: string): boolean {
  return text.trim() === '';
}

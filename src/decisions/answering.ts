import type { Guardrails } from '../model/config.ts';
import type { Answer, Choice, Decision } from '../model/decision.ts';
import { type Identity, isCurrent, type Link } from '../model/link.ts';

/**
 * The rules for answering. A card uses them to say why a button is off, and the engine applies
 * them again before it sends, so the two cannot disagree.
 */
export interface AnswerContext {
  link: Link | undefined;
  guardrails: Guardrails;
  readOnly: boolean;
}

/** Why this person may not approve production, or null if they may. */
export function lacksAuthority(identity: Identity | null, guardrails: Guardrails): string | null {
  if (identity === null) return 'Sign in to approve production.';

  if (guardrails.releaseOwners.length > 0) {
    return guardrails.releaseOwners.includes(identity.username)
      ? null
      : `Only a release owner can approve production: ${guardrails.releaseOwners.join(', ')}.`;
  }

  return identity.roles.includes(guardrails.productionRole)
    ? null
    : `Approving production takes the role ${guardrails.productionRole}.`;
}

/** Why a choice is not available at all, whatever the person types. */
export function unavailableBecause(
  decision: Decision,
  choice: Choice,
  { link, guardrails, readOnly }: AnswerContext,
): string | null {
  if (readOnly) return 'This console is read-only.';
  if (!decision.open) return 'This request is no longer open.';
  if (!decision.choices.includes(choice)) return 'This request cannot be answered that way.';
  if (decision.heldBecause !== null) return decision.heldBecause;

  if (decision.delivery !== null && decision.delivery.state !== 'refused') {
    return 'An answer has already been sent.';
  }

  if (link?.state !== 'live') return `${link?.name ?? 'Its source'} is not connected.`;
  if (!isCurrent(link)) return `${link.name} is catching up.`;
  if (choice !== 'approve') return null;

  const broken = decision.checks.find((check) => check.binding && check.result === 'fail');
  if (broken) return `A guardrail failed: ${broken.label}`;

  return decision.productionTarget === null ? null : lacksAuthority(link.identity, guardrails);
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
  { link, guardrails }: AnswerContext,
): Omission | null {
  if (decision.needsName && !link?.identity && isBlank(answer.name)) {
    return { field: 'name', message: 'Type your name.' };
  }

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
  if (answer.revision !== decision.revision) return 'The request has changed. Read it again.';

  return (
    unavailableBecause(decision, answer.choice, context) ??
    omissionIn(decision, answer, context)?.message ??
    null
  );
}

export function isClipped(decision: Decision): boolean {
  return decision.exhibits.some((exhibit) => exhibit.kind !== 'diff' && exhibit.clipped);
}

function omissionInText(answer: Answer, message: string): Omission | null {
  return isBlank(answer.text) ? { field: 'text', message } : null;
}

function omissionInReply(decision: Decision, answer: Answer): Omission | null {
  if (decision.form.length === 0) return omissionInText(answer, 'Type a reply.');

  const unanswered = decision.form.some((_, index) => (answer.picks[index] ?? []).every(isBlank));
  return unanswered ? { field: 'picks', message: 'Answer every question.' } : null;
}

function omissionInApproval(
  decision: Decision,
  answer: Answer,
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
      message: `Type ${decision.productionTarget} to approve production.`,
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

import type { Guardrails } from './config.ts';
import type { Answer, Choice, Decision } from './decision.ts';
import { type Identity, isCurrent, type Link } from './link.ts';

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

/** What the person has yet to supply, or null if the answer is whole. */
export function incompleteBecause(
  decision: Decision,
  answer: Answer,
  { link, guardrails }: AnswerContext,
): string | null {
  if (decision.needsName && !link?.identity && isBlank(answer.name)) return 'Type your name.';

  switch (answer.choice) {
    case 'deny':
      return isBlank(answer.text) ? 'Give a reason for the denial.' : null;
    case 'reply':
      return incompleteReply(decision, answer);
    case 'approve':
      return incompleteApproval(decision, answer, guardrails);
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
    incompleteBecause(decision, answer, context)
  );
}

export function isClipped(decision: Decision): boolean {
  return decision.exhibits.some((exhibit) => exhibit.kind !== 'diff' && exhibit.clipped);
}

function incompleteReply(decision: Decision, answer: Answer): string | null {
  if (decision.form.length === 0) return isBlank(answer.text) ? 'Type a reply.' : null;

  const unanswered = decision.form.some((_, index) => (answer.picks[index] ?? []).every(isBlank));
  return unanswered ? 'Answer every question.' : null;
}

function incompleteApproval(
  decision: Decision,
  answer: Answer,
  guardrails: Guardrails,
): string | null {
  if (isClipped(decision) && !answer.acceptsClipped) {
    return 'Only part of this request can be shown. Confirm that you know the rest.';
  }

  if (decision.productionTarget === null) return null;

  if (answer.typedTarget.trim() !== decision.productionTarget) {
    return `Type ${decision.productionTarget} to approve production.`;
  }

  const { proof } = answer;
  const proven = proof?.verdict === 'verified' && proof.matchesClaim && proof.fitForProduction;

  return guardrails.requireProof && !proven
    ? 'Production needs the proof that the request names, verified now under trusted keys.'
    : null;
}

function isBlank(text: string): boolean {
  return text.trim() === '';
}

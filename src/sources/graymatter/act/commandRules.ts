import type { Actor } from '../../../decisions/actor.ts';
import {
  firstBroken,
  guardrailChecks,
  isProduction,
  namesDeploy,
  type Proposal,
  productionTargetOf,
} from '../../../decisions/guardrails.ts';
import { lacksAuthority, policyOfProposal } from '../../../decisions/policy.ts';
import type { CommandDraft } from '../../../model/action.ts';
import type { Guardrails } from '../../../model/config.ts';
import type { Approver } from '../../../model/people.ts';
import { maskText } from '../../../protocol/mask/index.ts';

/** What the real agent bridge accepts as an id or an action. */
const NAME = /^[A-Za-z0-9._:-]{1,160}$/;

/** ValkyrAI takes 100,000 characters. Escaping can double a text, and the envelope needs room too. */
const MAX_INSTRUCTION_LENGTH = 40_000;

export function trimDraft(draft: CommandDraft): CommandDraft {
  return {
    ...draft,
    action: draft.action.trim(),
    environment: draft.environment.trim(),
    host: draft.host.trim(),
    typedTarget: draft.typedTarget.trim(),
  };
}

export function proposalOf(draft: CommandDraft, target: Actor): Proposal {
  return {
    isDeploy: namesDeploy(draft.action) || draft.environment !== '',
    action: draft.action,
    terms: { environment: draft.environment || undefined, host: draft.host || undefined },
    source: undefined,
    target,
  };
}

/** A command from the console meets the same guardrails as a request to it. */
export function refusedBecause(
  draft: CommandDraft,
  proposal: Proposal,
  sender: Approver | null,
  guardrails: Guardrails,
): string | null {
  const flaw = invalidBecause(draft, sender !== null);
  if (flaw !== null) return flaw;

  const broken = firstBroken(guardrailChecks(proposal, guardrails));
  if (broken !== undefined) return `A guardrail failed: ${broken.label}`;

  const lack = lacksAuthority(sender, policyOfProposal(proposal, guardrails));
  if (lack !== null || !isProduction(proposal, guardrails)) return lack;

  if (guardrails.requireProof) {
    return 'Production needs a verified proof, which a command from the console cannot carry.';
  }

  const target = productionTargetOf(proposal);
  return draft.typedTarget === target ? null : `Type ${target} to send this to production.`;
}

function invalidBecause(draft: CommandDraft, signedIn: boolean): string | null {
  const { action, instruction, timeoutMs, name } = draft;

  if (!signedIn && name.trim() === '') return 'Type your name.';
  if (!NAME.test(action)) return 'Name the action in letters, digits, dots, colons and hyphens.';
  if (!(Number.isFinite(timeoutMs) && timeoutMs > 0)) return 'Give a timeout above zero.';

  if (JSON.stringify(instruction).length > MAX_INSTRUCTION_LENGTH) {
    return `Keep the instruction under ${MAX_INSTRUCTION_LENGTH.toLocaleString('en')} characters.`;
  }

  return Object.values(draft)
    .map(String)
    .some((part) => maskText(part) !== part)
    ? 'This seems to hold a secret, and everyone on the bus would see it. Refer to it by name.'
    : null;
}

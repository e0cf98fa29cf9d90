import type { Actor } from '../../../decisions/actor.ts';
import { exhibitsOf } from '../../../decisions/exhibits.ts';
import {
  environmentsOf,
  guardrailChecks,
  isNonProduction,
  isProduction,
  namesDeploy,
  type Proposal,
  productionTargetOf,
} from '../../../decisions/guardrails.ts';
import { PRODUCTION } from '../../../decisions/policy.ts';
import { proofClaimOf } from '../../../decisions/requestData.ts';
import type { Guardrails } from '../../../model/config.ts';
import type { Check, RequestCard } from '../../../model/decision.ts';
import { BLANK_REQUEST } from '../../../model/decisionRow.ts';
import { knownFacts } from '../../../model/item.ts';
import {
  type Fields,
  fields,
  list,
  parseJson,
  text,
  texts,
  unpacked,
} from '../../../protocol/json.ts';
import { countMasks } from '../../../protocol/mask/index.ts';
import { readInstance } from '../decode/envelope.ts';
import { readTerms } from '../decode/request.ts';
import type { Approval } from '../input.ts';

export interface ApprovalContext {
  guardrails: Guardrails;
  /** Says which agent an instance belongs to. */
  roster: { identified(instance: Actor): Actor };
}

/** A command that a workflow will send once it is approved. */
interface Dispatch {
  proposal: Proposal;
  data: Fields;
}

/** An approval that the server holds, as a person reads it. */
export function approvalCard(approval: Approval, context: ApprovalContext): RequestCard {
  const { guardrails } = context;
  const payload = parseJson(approval.ask?.body ?? '');
  // The action's digest covers what was masked, and could test a guess at it.
  const hasMasks = countMasks(approval.ask?.body ?? '') > 0;
  const dispatches = dispatchesIn(payload, context);
  const [first] = dispatches;
  const production = dispatches.find(({ proposal }) => isProduction(proposal, guardrails));

  const instructions = dispatches.flatMap(({ data }) => texts(data.command ?? data.instruction));
  const targets = dispatches.flatMap(({ proposal }) => proposal.target?.key ?? []);
  const actions = dispatches.flatMap(({ proposal }) => proposal.action ?? []);

  return {
    ...BLANK_REQUEST,
    title:
      actions.length > 0
        ? `Run ${actions.join(', ')} on ${[...new Set(targets)].join(', ') || 'an agent'}`
        : `Approve ${approval.actionType ?? 'a workflow step'}`,
    asker: { name: 'A workflow' },
    facts: knownFacts([
      { label: 'Target', value: first?.proposal.terms.host, mono: true },
      { label: 'Environment', value: first?.proposal.terms.environment },
      { label: 'Carried out by', value: targets.join(', ') || undefined },
      { label: 'Rule', value: `The server holds ${approval.actionType ?? 'this'} for a person` },
      { label: 'Requested by', value: approval.requestedBy, mono: true },
      { label: 'Assigned to', value: approval.assignedTo, mono: true },
      { label: 'Execution', value: approval.executionId, mono: true },
      { label: 'Action digest', value: hasMasks ? null : approval.actionDigest, mono: true },
    ]),
    exhibits: [
      ...instructions.map(
        (said) => ({ kind: 'command', label: 'Instruction', text: said, clipped: false }) as const,
      ),
      ...exhibitsOf(payload),
    ],
    criteria: dispatches.flatMap(({ data }) => texts(data.acceptanceCriteria)),
    checks: checksOf(dispatches, context),
    productionTarget: production ? typedName(production.proposal) : null,
    proofClaim: proofClaimOf((production ?? first)?.data ?? {}),
  };
}

export function environmentsNamedBy(approval: Approval, context: ApprovalContext): string[] {
  return dispatchesIn(parseJson(approval.ask?.body ?? ''), context).flatMap(({ proposal }) => {
    const named = environmentsOf(proposal.terms);
    const isUnnamed =
      isProduction(proposal, context.guardrails) &&
      named.every((name) => isNonProduction(name, context.guardrails));

    return isUnnamed ? [...named, PRODUCTION] : named;
  });
}

function typedName(proposal: Proposal): string {
  return proposal.terms.host
    ? productionTargetOf(proposal)
    : (proposal.target?.key ?? 'production');
}

function checksOf(dispatches: Dispatch[], { guardrails }: ApprovalContext): Check[] {
  if (dispatches.length === 0) {
    const label = 'It dispatches no command that the guardrails can read.';
    return [{ label, result: 'unknown', binding: false }];
  }

  const checks = dispatches.flatMap(({ proposal }) => guardrailChecks(proposal, guardrails));
  return [...new Map(checks.map((check) => [check.label, check])).values()];
}

function dispatchesIn(payload: unknown, { roster }: ApprovalContext): Dispatch[] {
  const calls = list(fields(fields(payload).inputs).pendingToolCalls).map(fields);

  return calls
    .filter((call) => call.name === 'swarm.dispatch')
    .map((call) => dispatchOf(fields(unpacked(call.arguments)), roster));
}

/** Reads `{targetInstanceId, message}`, which is also what `swarm-ops/command` takes. */
export function dispatchOf(command: Fields, roster: ApprovalContext['roster']): Dispatch {
  const message = fields(unpacked(command.message));
  const inner = fields(unpacked(message.payload));
  const data: Fields = { ...message, ...fields(unpacked(inner.data ?? message.data)) };
  const action = text(message.action ?? inner.action);
  const terms = readTerms(message, data);
  const target = readInstance(command.targetInstanceId);

  const proposal: Proposal = {
    isDeploy: namesDeploy(action),
    action,
    terms: { ...terms, environment: terms.environment ?? text(data.environment) },
    source: undefined,
    target: target && roster.identified(target),
  };

  return { proposal, data };
}

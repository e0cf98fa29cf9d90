import * as v from 'valibot';
import { firstBroken, guardrailChecks } from '../../src/decisions/guardrails.ts';
import {
  isRestricted,
  lacksAuthority,
  needsServer,
  policyOfProposal,
} from '../../src/decisions/policy.ts';
import type { Policy } from '../../src/decisions/record.ts';
import { type Fields, fields, unpacked } from '../../src/protocol/json.ts';
import { dispatchOf } from '../../src/sources/graymatter/decisions/approvalCard.ts';
import type { Person } from '../access/caller.ts';
import { ApiError } from '../apiError.ts';
import type { EventBus } from '../bus/eventBus.ts';
import { identifyParty } from '../bus/log/rules.ts';
import type { StoreDeps } from '../decisions/scope.ts';

export const plainCommandSchema = v.object({
  targetInstanceId: v.pipe(v.string(), v.nonEmpty('Expected an instance id')),
  message: v.looseObject({}),
});

export const NEEDS_APPROVAL =
  'This command needs an approval. Send it with POST v1/commands, which applies the policy.';

/**
 * Throws unless a person may send this by `swarm-ops/command`, which makes no request and takes no
 * vote. That holds on the built-in bus and on the way to ValkyrAI alike.
 */
export async function checkPlainCommand(
  bus: EventBus,
  { database, guardrails }: StoreDeps,
  person: Person,
  { targetInstanceId, message }: { targetInstanceId: string; message: Fields },
): Promise<void> {
  const target = await identifyParty(database.sql, bus.log.id, { key: targetInstanceId });
  const roster = { identified: () => target };

  // A message may name an action in two places, and agents differ on which they read.
  for (const action of [message.action, fields(unpacked(message.payload)).action]) {
    const command = { targetInstanceId, message: { ...message, action } };
    const { proposal, data } = dispatchOf(command, roster);

    const broken = firstBroken(guardrailChecks(proposal, guardrails));
    if (broken) throw new ApiError(403, `A guardrail failed: ${broken.label}`);

    // The agent's bridge checks only its form.
    if ((data.approvalRef ?? message.approvalRef) != null) {
      throw new ApiError(403, 'Only the server that holds an approval may send an approvalRef.');
    }

    await checkPolicy(bus, person, policyOfProposal(proposal, guardrails));
  }
}

/** A server that does not listen can record nothing. Its pages send this way, under their rules. */
async function checkPolicy(bus: EventBus, person: Person, policy: Policy): Promise<void> {
  if (!isRestricted(policy)) return;

  const takesOthers = needsServer(policy) || policy.selfApproval === false || policy.requireProof;
  if (takesOthers || bus.aloneBecause() === undefined) throw new ApiError(403, NEEDS_APPROVAL);

  const lack = lacksAuthority((await bus.requests.voter(person, '')).identity, policy);
  if (lack !== null) throw new ApiError(403, lack);
}

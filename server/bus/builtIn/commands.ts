import { randomUUID } from 'node:crypto';
import * as v from 'valibot';
import { isSameActor } from '../../../src/decisions/actor.ts';
import { readBody } from '../../../src/sources/graymatter/link/frames.ts';
import { asPerson, type Caller } from '../../access/caller.ts';
import { ApiError } from '../../apiError.ts';
import { checkPlainCommand, NEEDS_APPROVAL } from '../../commands/plainCommand.ts';
import { eventIn, type Incoming, storedEvent } from '../log/entry.ts';
import { refusalOf } from './admit.ts';
import type { BuiltInBus } from './builtInBus.ts';
import { instanceOfQueue, queueOf } from './destinations.ts';
import { deliveryOf } from './legacyDelivery.ts';
import { sealed } from './originals.ts';

/* `v1/swarm-ops/command`, and the status of any command in the log. */

export const commandSchema = v.object({
  targetInstanceId: v.pipe(v.string(), v.regex(/^[^/\p{Cc}]{1,512}$/u, 'Expected an instance id')),
  message: v.looseObject({
    payload: v.looseObject({ action: v.pipe(v.string(), v.nonEmpty('Expected some text')) }),
  }),
});

const STATUS_AFTER = new Map([
  ['command.ack', 'received'],
  ['command.nack', 'rejected'],
  ['task.started', 'started'],
  ['task.blocked', 'blocked'],
  ['task.canceled', 'cancelled'],
  ['task.failed', 'failed'],
  ['task.completed', 'succeeded'],
  ['command.completed', 'succeeded'],
]);

const FINAL_STATUSES = new Set(['rejected', 'cancelled', 'failed', 'succeeded']);

/** A rejection comes with HTTP 200, as from a ValkyrAI server. */
export async function sendCommand(
  bus: BuiltInBus,
  caller: Caller,
  { targetInstanceId, message }: v.InferOutput<typeof commandSchema>,
): Promise<object> {
  const at = bus.deps.now();
  const common = { targetInstanceId, issuedAt: new Date(at).toISOString() };
  const sender = caller.kind === 'agent' ? caller : asPerson(caller, 'approver');

  if ((await bus.ownership.ownerOf(targetInstanceId)) === undefined) {
    return { ...common, status: 'rejected', rejectionCode: 'target_not_registered' };
  }

  if (sender.kind === 'person') {
    await checkPlainCommand(bus, bus.deps, sender, { targetInstanceId, message });
  }

  const commandId = `cmd-${randomUUID()}`;
  const topic = queueOf(targetInstanceId);
  const { from: _from, fromSwarm: _fromSwarm, ...rest } = message;

  // Whoever it says that it is from, it is from the caller.
  const fromSwarm =
    sender.kind === 'agent'
      ? { swarmType: 'AGENT', agentId: sender.name }
      : { swarmType: 'USER', username: sender.name };

  const reading = readBody(deliveryOf(commandId, targetInstanceId, { ...rest, fromSwarm }), at);

  await bus.log.append(
    sender.kind === 'agent'
      ? await bus.intake.admit(sender, reading, topic)
      : [fromPerson(bus, { ...reading, topic, at })],
  );

  return { ...common, status: 'accepted', commandId, traceId: commandId };
}

/** For people, for the token that sent the command, and for the one that it was sent to. */
export async function commandStatus(
  bus: BuiltInBus,
  caller: Caller,
  commandId: string,
): Promise<object> {
  const { log, ownership, deps } = bus;
  const row = await log.reader.byId(commandId);
  const { request, target } = (row && storedEvent(row)) ?? {};

  const mayRead = async (): Promise<boolean> =>
    caller.kind === 'person' ||
    caller.name === row?.token ||
    (target !== undefined && caller.name === (await ownership.ownerOf(target.key)));

  if (!row || !request || !(await mayRead())) throw new ApiError(404, 'There is no such command.');

  let status = deps.now() > row.at + request.ttlMs ? 'expired' : 'accepted';
  let note: string | undefined;

  for await (const child of log.reader.childrenOf(commandId)) {
    const reply = storedEvent(child);
    const next = reply && STATUS_AFTER.get(reply.type);
    if (!next || (target && !isSameActor(reply.source, target)) || FINAL_STATUSES.has(status))
      continue;

    [status, note] = [next, reply.note];
  }

  return {
    status,
    commandId,
    targetInstanceId: instanceOfQueue(row.topic) ?? target?.key,
    issuedAt: new Date(row.at).toISOString(),
    rejectionCode: status === 'rejected' || status === 'failed' ? note : undefined,
    retryCount: 0,
    commandPayloadJson: JSON.stringify({ result: { text: note } }),
  };
}

function fromPerson({ deps }: BuiltInBus, incoming: Incoming): Incoming {
  const event = eventIn(incoming);
  if (event === undefined) throw refusalOf(incoming.refused ?? 'unknown-shape');

  if (event.request?.ask && !event.request.ifProduction) throw new ApiError(403, NEEDS_APPROVAL);

  return { ...incoming, sealed: sealed(event, incoming.body, incoming.at, deps.secret) };
}

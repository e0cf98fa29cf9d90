import { idsOf, isHuman } from '../../../src/decisions/actor.ts';
import { fields, parseJson, text } from '../../../src/protocol/json.ts';
import { SERVER } from '../../../src/sources/graymatter/decode/envelope.ts';
import { decodeUnmasked } from '../../../src/sources/graymatter/decode/frame.ts';
import type { BusEvent } from '../../../src/sources/graymatter/input.ts';
import type { Reading } from '../../../src/sources/graymatter/link/frames.ts';
import { hasFlag } from '../../../src/sources/graymatter/tasks/step.ts';
import { ApiError } from '../../apiError.ts';
import { instanceOfQueue } from './destinations.ts';

/* What an agent may say, whoever it is. `Ownership` checks who it says that it is. */

const FAULTS = new Map([
  ['too-deep', 'The event is nested too deeply.'],
  ['bad-json', 'The event is not valid JSON.'],
  ['bad-encoding', 'The event is not UTF-8 text.'],
  [
    'unknown-shape',
    'This is not a SWARM event. Send a v0.1 envelope, with "protocol": "graymatter.swarm".',
  ],
]);

const FIELD_RULES = new Map([
  ['protocol', 'Expected "graymatter.swarm"'],
  ['version', 'Expected "0.1"'],
  ['type', 'Expected a type such as swarm.task.started'],
  ['timestamp', 'Expected a time such as 2026-05-01T12:00:00Z'],
  ['source', 'Expected an object with an agentId or an instanceId'],
  ['payload', 'Expected an object'],
]);

/** The refusal of a frame that could not be decoded. It names the field, and quotes nothing. */
export function refusalOf(reason: string): ApiError {
  if (reason === 'too-large') return new ApiError(413, 'An event may be up to 1 MiB.');

  const [kind, field = ''] = reason.split(': ');
  const rule =
    kind === 'missing-field' ? 'This is required' : (FIELD_RULES.get(field) ?? 'This is not valid');

  return new ApiError(400, FAULTS.get(reason) ?? `${field}: ${rule}.`);
}

/** Throws unless an agent may send this. Undefined for a message of no interest, such as a ping. */
export function agentsEvent({ input, body }: Reading): BusEvent | undefined {
  if (input === undefined) return undefined;
  if (input.kind !== 'event')
    throw new ApiError(403, 'Only the server says which agents there are.');

  if (isHuman(input.source)) {
    throw new ApiError(
      403,
      'source: An agent cannot speak as a person. People answer in the console.',
    );
  }
  if (input.source.type === SERVER.type) {
    throw new ApiError(
      403,
      'source: An agent cannot speak as the server. Name the agent that sends this.',
    );
  }
  if (hasFlag(input, 'server-approved') || passesForDelivery(input, body)) {
    throw new ApiError(403, 'An agent cannot send a commandId with a command, or an approvalRef.');
  }

  return input;
}

/** Whoever reads a queue takes a command for its own, so the card must name that agent too. */
export function addressed(event: BusEvent, destination: string): BusEvent {
  const instance = instanceOfQueue(destination);
  if (instance === undefined) return event;

  if (event.target === undefined) return { ...event, target: { key: instance, instance: true } };
  if (event.target.key === instance || !event.request) return event;
  if (!event.target.instance || idsOf(event.target).includes(instance)) {
    return { ...event, target: { ...event.target, key: instance, instance: true } };
  }

  throw new ApiError(400, 'target: This names another instance than the queue does.');
}

/** A coding agent's hooks tell of one person's work, which is no business of other agents. */
export function isFromHook({ original }: BusEvent): boolean {
  if (!original.includes('"hook"')) return false;
  return text(fields(fields(fields(parseJson(original)).payload).metadata).hook) !== undefined;
}

/** We would show one command, and an agent that reads the server's own form first would run another. */
function passesForDelivery({ shape, at }: BusEvent, body: string): boolean {
  if (shape === 'delivery' || !/commandId|\\u/.test(body)) return false;

  const { commandId, command, message } = decodeUnmasked(body, at)?.message ?? {};
  return commandId !== undefined && typeof (command ?? message) === 'object';
}

import { type Fields, isFields, parseJson, word } from '../../../protocol/json.ts';
import { readTime } from '../../../protocol/time.ts';
import type { GraphInput, RosterInput } from '../input.ts';
import { readAppTopic } from './appTopic.ts';
import { answersCommand, readDelivery, readRemoteCommand, readReply } from './commands.ts';
import { readCurrent } from './current.ts';
import { type Envelope, identifier, type Outer } from './envelope.ts';
import { readLegacy } from './legacy.ts';
import { readChat, readService, readWorkflow } from './notices.ts';
import { isAbsent, Unreadable } from './refusal.ts';
import { readGraph, readRoster } from './snapshots.ts';

/** Null is a message that is understood and of no interest. */
export type Reading = Envelope | RosterInput | GraphInput | null;

/** Real traffic is three layers deep. */
export const MAX_LAYERS = 5;

const WRAPPER_TYPES = new Set(
  'command service agent user console broadcast room private secure warn error info debug'.split(
    ' ',
  ),
);

const NO_WRAPPER: Outer = { id: undefined, at: undefined };

/**
 * Tells a message by its shape, since no destination is sure to carry only one. The order matters:
 * several shapes would also pass for a later one.
 */
export function readMessage(value: unknown, outer: Outer = NO_WRAPPER, layer = 1): Reading {
  if (layer > MAX_LAYERS) throw new Unreadable('too-deep');
  if (!isFields(value)) return readRoster(value) ?? unknownShape();

  if ('protocol' in value || 'eventId' in value) return readCurrent(value);
  if (isFields(value.from) || isFields(value.fromSwarm)) return readLegacy(value, outer);

  if (!isAbsent(value.commandId) && (isFields(value.command) || isFields(value.message))) {
    return readDelivery(value, outer);
  }

  const type = word(value.type);

  if ((type === 'ack' || type === 'nack') && answersCommand(value)) {
    return readReply(value, type, outer);
  }

  if (type !== undefined && !isAbsent(value.id) && !isAbsent(value.sourceInstanceId)) {
    return readRemoteCommand(value, outer);
  }

  if (typeof value.topic === 'string') {
    const inner = { id: outer.id, at: readTime(value.timestamp) ?? outer.at };

    return value.topic === 'swarm'
      ? readPayload(value, inner, layer)
      : readAppTopic(value, value.topic, inner);
  }

  const roster = readRoster(value);
  if (roster !== undefined) return roster;

  if (Array.isArray(value.nodes)) return readGraph(value);
  if (type !== undefined && !isAbsent(value.workflowId)) return readWorkflow(value, outer);
  if (typeof value.action === 'string') return readService(value, value.action, outer);

  if (!isAbsent(value.payload) && (type === undefined || WRAPPER_TYPES.has(type))) {
    const id = identifier(value.id) ?? outer.id;
    return readPayload(value, { id, at: readTime(value.time) ?? outer.at }, layer);
  }

  return unknownShape();
}

function readPayload(wrapper: Fields, outer: Outer, layer: number): Reading {
  const payload = typeof wrapper.payload === 'string' ? unwrap(wrapper.payload) : wrapper.payload;

  return typeof payload === 'object'
    ? readMessage(payload, outer, layer + 1)
    : readChat(payload, wrapper, outer);
}

/** Servers echo a payload behind a label, as in `MESSAGE RECEIVED: {…}`. */
const LABEL = /^[A-Z ]+:\s*(?=\{)/;

/** The object or array that a wrapper holds as text, or else the text itself. */
export function unwrap(payload: string): unknown {
  const json = payload.trim().replace(LABEL, '');

  if (json.startsWith('[')) return parseJson(json) ?? payload;
  if (!json.startsWith('{')) return payload;

  const parsed = parseJson(json);
  if (parsed === undefined) throw new Unreadable('bad-json');

  return parsed;
}

function unknownShape(): never {
  throw new Unreadable('unknown-shape');
}

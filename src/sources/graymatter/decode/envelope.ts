import { clip, type Fields, isFields, text, word } from '../../../protocol/json.ts';
import type { BusParty } from '../input.ts';

/** A message of any shape, in the terms of the v0.1 envelope. */
export interface Envelope {
  shape: string;
  id: string | undefined;
  /** Without its `swarm.` prefix. */
  type: string;
  at: number | undefined;
  source: BusParty;
  target?: BusParty | undefined;
  /** By default, the message's own id. */
  thread?: string | undefined;
  parent?: string | undefined;
  action?: string | undefined;
  data: unknown;
  metadata?: unknown;
  /** The message itself, for the fields that every shape spells alike, such as `security`. */
  message: Fields;
  flags?: string[];
}

/** What the wrappers around a message say of it. */
export interface Outer {
  id: string | undefined;
  at: number | undefined;
}

export const SERVER: BusParty = { key: 'api-0', type: 'server' };

/** Ids are held in memory long after their events, so their size is bounded. */
const MAX_ID_LENGTH = 512;
const MAX_NAME_LENGTH = 200;

export function identifier(value: unknown): string | undefined {
  const id = text(value);
  return id !== undefined && id.length <= MAX_ID_LENGTH ? id : undefined;
}

export function shortText(value: unknown): string | undefined {
  const whole = text(value);
  return whole && clip(whole, MAX_NAME_LENGTH);
}

/** Reads `source` and `target`, and both spellings of the legacy `from` and `to`. */
export function readParty(value: unknown): BusParty | undefined {
  if (!isFields(value)) return undefined;

  const type = word(shortText(value.agentType ?? value.type ?? value.swarmType));
  const instanceId = identifier(value.instanceId);
  const agentId = identifier(value.agentId);
  const key = instanceId ?? agentId ?? identifier(value.principalId) ?? identifier(value.username);

  if (key === undefined || type === 'broadcast') return undefined;

  return {
    key,
    name: shortText(value.displayName ?? value.username),
    agentId,
    type: type === 'user' ? 'human' : type,
    instance: instanceId === undefined ? undefined : true,
  };
}

/** A party that is known by its instance id alone. */
export function readInstance(value: unknown): BusParty | undefined {
  const key = identifier(value);
  if (key === undefined) return undefined;

  return key === SERVER.key ? SERVER : { key, instance: true };
}

const EVENT_TYPE = /^swarm\.[a-z][a-z0-9-]*(?:\.[a-z][a-z0-9-]*)+$/;

/** A v0.1 type, without its prefix. */
export function readType(value: unknown): string | undefined {
  const type = identifier(value);
  return type !== undefined && EVENT_TYPE.test(type) ? type.slice('swarm.'.length) : undefined;
}

import { quantity } from '../../../src/protocol/json.ts';
import { decodeUnmasked } from '../../../src/sources/graymatter/decode/frame.ts';
import { DEFAULT_TTL_MS } from '../../../src/sources/graymatter/decode/request.ts';
import type { BusEvent } from '../../../src/sources/graymatter/input.ts';
import type { ServerSecret } from '../../secret.ts';
import { type Incoming, type Stored, storedEvent } from '../log/entry.ts';
import { maskedBody } from '../stomp/topicSubscription.ts';

/* Agents get a message as it was sent. The log holds the masked copy, and the original for a while. */

const LONGEST_TTL_MS = 1e12;

export function sealed(
  event: BusEvent,
  body: string,
  at: number,
  secret: ServerSecret,
): Incoming['sealed'] {
  if (event.original === body) return undefined;

  const { ttlMs, ttl } = decodeUnmasked(body, at)?.message ?? {};
  const keptMs = event.request?.ttlMs ?? quantity(ttlMs ?? ttl) ?? DEFAULT_TTL_MS;

  return { text: secret.encrypt(body), until: at + Math.min(keptMs, LONGEST_TTL_MS) };
}

/** Undefined for a command that is out of date, or whose masks would be taken for its words. */
export function bodyForAgents(row: Stored, now: number, secret: ServerSecret): string | undefined {
  if (row.incoming) return row.incoming.refused === undefined ? row.incoming.body : undefined;

  const event = storedEvent(row);
  if (event === undefined) return maskedBody(row);
  if (event.request && now > row.at + event.request.ttlMs) return undefined;
  if (row.sealed === null || now > (row.sealed_until ?? 0)) return event.original;

  return secret.decrypt(row.sealed) ?? (event.request ? undefined : event.original);
}

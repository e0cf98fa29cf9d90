import { fields, parseJson, text } from '../protocol/json.ts';
import type { SessionEvent } from './event.ts';

/** What is needed of a bus event that a coding agent's hook sent. */
interface BusEvent {
  type: string;
  at: number;
  source: { key: string };
  original: string;
}

/** The same event as the daemon would give it. Its session is its sender, which a token owns. */
export function sessionEventOf(
  { type, at, source, original }: BusEvent,
  seq: number,
): SessionEvent {
  const payload = fields(fields(fields(parseJson(original)).payload).data);

  return {
    seq,
    ts: new Date(at).toISOString(),
    type,
    projectId: text(payload.project) ?? '',
    sessionId: source.key,
    payload,
  };
}

import type { FastifyInstance } from 'fastify';
import * as v from 'valibot';
import { fields, stringifyJson } from '../../src/protocol/json.ts';
import type { SessionEvent } from '../../src/sessions/event.ts';
import { HISTORY_LIMIT } from '../../src/sessions/history.ts';
import { sessionEventOf } from '../../src/sessions/hookEvent.ts';
import { asPerson } from '../access/caller.ts';
import { ApiError } from '../apiError.ts';
import { type Row, storedEvent } from '../bus/log/entry.ts';
import type { LogReader } from '../bus/log/reader.ts';
import { parseInput, wholeNumber } from '../parseInput.ts';

const sessionSchema = v.object({ id: v.string() });
const eventSchema = v.object({ id: v.string(), seq: wholeNumber });

/** A hooked session's events, in the form in which the Swarm daemon gives its own. */
export function addSessionRoutes(app: FastifyInstance, base: string, log: LogReader): void {
  app.get(`${base}v1/sessions/:id/events`, async ({ caller, params }, reply) => {
    asPerson(caller);

    const { id } = parseInput(sessionSchema, params);
    const events = eventsOf(id, await log.privateThread(id, HISTORY_LIMIT)).map(withoutLongParts);

    return reply.type('application/json').send(stringifyJson({ events, turns: [] }));
  });

  app.get(`${base}v1/sessions/:id/events/:seq`, async ({ caller, params }, reply) => {
    asPerson(caller);

    const { id, seq } = parseInput(eventSchema, params);
    const [event] = eventsOf(id, await log.rowsAt([seq]));
    if (event === undefined) throw new ApiError(404, 'This server no longer holds that event.');

    return reply.type('application/json').send(stringifyJson(event));
  });
}

/** Any token may name a thread, but only one may speak as the session. */
function eventsOf(sessionId: string, rows: Row[]): SessionEvent[] {
  return rows.flatMap((row) => {
    const event = storedEvent(row);
    return event?.hooked && event.source.key === sessionId ? [sessionEventOf(event, row.seq)] : [];
  });
}

function withoutLongParts(event: SessionEvent): SessionEvent {
  const {
    prompt: _prompt,
    toolInput: _input,
    toolResponse: _output,
    ...rest
  } = fields(event.payload);
  return { ...event, payload: rest };
}

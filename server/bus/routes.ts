import type { FastifyInstance } from 'fastify';
import * as v from 'valibot';
import { asPerson } from '../access/caller.ts';
import { parseInput, wholeNumber } from '../parseInput.ts';
import { addSessionRoutes } from '../sessions/routes.ts';
import { type EventBus, includesTopic } from './eventBus.ts';
import { numberedJson } from './log/entry.ts';
import { readableEvent } from './readableEvent.ts';

const MAX_PAGE = 1000;

const pageQuerySchema = v.object({
  /** Only entries older than this. */
  cursor: v.optional(wholeNumber, String(10 ** 15 - 1)),
  limit: v.optional(v.pipe(wholeNumber, v.minValue(1), v.maxValue(MAX_PAGE)), '100'),
});

/** The routes by which people read the log. */
export function addLogRoutes(app: FastifyInstance, base: string, bus: EventBus): void {
  const { reader } = bus.log;

  addSessionRoutes(app, base, reader);

  app.get(`${base}v1/events`, async ({ caller, query }, reply) => {
    const { cursor, limit } = parseInput(pageQuerySchema, query);
    const topics = await bus.topicsFor(asPerson(caller));
    const { rows, isAll } = await reader.pageBefore(cursor, 'all', limit);

    const items = rows.filter((row) => row.entry !== null && includesTopic(topics, row.topic));
    const next = isAll ? null : (rows[0]?.seq ?? null);

    return reply
      .type('application/json')
      .send(`{"items":[${items.map(numberedJson)}],"cursor":${next}}`);
  });

  app.get<{ Params: { id: string } }>(`${base}v1/events/:id`, async ({ caller, params }, reply) => {
    const { row, event } = await readableEvent(bus, asPerson(caller), params.id);

    return reply
      .type('application/json')
      .headers({ 'swarmdeck-seq': row.seq, ...(row.token && { 'swarmdeck-sender': row.token }) })
      .send(event.original.replace(/^\uFEFF/, ''));
  });
}

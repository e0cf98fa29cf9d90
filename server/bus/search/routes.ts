import type { FastifyInstance } from 'fastify';
import * as v from 'valibot';
import type { Activity, ActivityPage } from '../../../src/model/activity.ts';
import { activityAlone } from '../../../src/sources/graymatter/activity.ts';
import { asPerson } from '../../access/caller.ts';
import type { StoreDeps } from '../../decisions/scope.ts';
import { parseInput, wholeNumber } from '../../parseInput.ts';
import type { EventBus } from '../eventBus.ts';
import { readableEvent } from '../readableEvent.ts';
import { searchLog } from './search.ts';

const words = v.optional(v.pipe(v.string(), v.maxLength(1000, 'Use at most 1000 characters')));

const querySchema = v.object({
  q: words,
  agent: words,
  project: words,
  type: words,
  thread: words,
  from: v.optional(wholeNumber),
  to: v.optional(wholeNumber),
  failed: v.optional(v.literal('1')),
  cursor: v.optional(wholeNumber),
});

/** The log as Activity shows it. */
export function addSearchRoutes(
  app: FastifyInstance,
  base: string,
  bus: EventBus,
  { database, guardrails }: StoreDeps,
): void {
  const { id: log, reader } = bus.log;

  app.get(`${base}v1/activity`, async ({ caller, query }): Promise<ActivityPage> => {
    const topics = await bus.topicsFor(asPerson(caller));
    const { q, failed, cursor: before, ...others } = parseInput(querySchema, query);
    const filter = { ...others, text: q, failedOnly: failed !== undefined };

    const { events, cursor } = await searchLog(
      { database, log, guardrails, topics, filter },
      before ?? (await reader.state()).head + 1,
    );

    const reached = await database.sql
      .selectFrom('events')
      .select('at')
      .where('log', '=', log)
      .where('seq', '>=', cursor ?? 0)
      .orderBy('seq')
      .limit(1)
      .executeTakeFirst();

    return {
      items: events.map(({ original: _original, evidence: _evidence, ...row }) => row),
      cursor,
      reachedAt: reached?.at ?? null,
    };
  });

  app.get<{ Params: { id: string } }>(
    `${base}v1/activity/:id`,
    async ({ caller, params }): Promise<Activity> => {
      const { event } = await readableEvent(bus, asPerson(caller), params.id);
      return activityAlone(event, guardrails);
    },
  );
}

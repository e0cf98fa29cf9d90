import type { FastifyInstance } from 'fastify';
import * as v from 'valibot';
import { asPerson } from '../access/caller.ts';
import type { DecisionRouteDeps } from '../decisions/routes.ts';
import { parseInput } from '../parseInput.ts';
import { countTrends, dayNamer } from './trends.ts';

const querySchema = v.object({
  timeZone: v.optional(
    v.pipe(v.string(), v.check(isTimeZone, 'Expected a time zone, such as Europe/Paris')),
    'UTC',
  ),
});

export function addTrendRoutes(app: FastifyInstance, deps: DecisionRouteDeps): void {
  const { base, store, service } = deps;

  app.get(`${base}v1/trends`, ({ caller, query }) => {
    const readerOf = service.readerFor(asPerson(caller));
    return countTrends(store, readerOf, store.deps.now(), parseInput(querySchema, query).timeZone);
  });
}

function isTimeZone(name: string): boolean {
  try {
    dayNamer(name);
    return true;
  } catch {
    return false;
  }
}

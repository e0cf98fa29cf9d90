import type { FastifyInstance } from 'fastify';
import { type Readers, readingSchema } from '../../src/decisions/readers.ts';
import { asPerson, type Person } from '../access/caller.ts';
import type { DecisionRouteDeps } from '../decisions/routes.ts';
import { parseBody } from '../parseInput.ts';
import { noteReading, otherReaders } from './readers.ts';

/** These go by the real clock: under one that is held still, nobody would ever leave. */
export function addReaderRoutes(app: FastifyInstance, deps: DecisionRouteDeps): void {
  const { base, store, service } = deps;

  const othersThan = (person: Person): Promise<Readers> =>
    otherReaders(store, person.name, service.readerFor(person), Date.now());

  app.get(`${base}v1/readers`, ({ caller }) => othersThan(asPerson(caller)));

  app.put(`${base}v1/readers`, async ({ caller, body }) => {
    const person = asPerson(caller, 'approver');

    await noteReading(store, person.name, parseBody(readingSchema, body), Date.now());
    return othersThan(person);
  });
}

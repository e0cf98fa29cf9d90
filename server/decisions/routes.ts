import type { FastifyInstance, FastifyRequest } from 'fastify';
import * as v from 'valibot';
import { acknowledgementSchema, ballotSchema, revocationSchema } from '../../src/decisions/api.ts';
import type { RequestRecord } from '../../src/decisions/record.ts';
import type { Role } from '../../src/model/people.ts';
import { asPerson, type Person } from '../access/caller.ts';
import type { AgentRequests } from '../api/requests.ts';
import { parseBody, parseInput } from '../parseInput.ts';
import { historyPage, historyQuerySchema } from './history.ts';
import type { DecisionService } from './service.ts';
import type { RequestStore } from './store.ts';
import { streamUpdates } from './updates.ts';
import { viewOf } from './view.ts';
import { Waiters } from './waiters.ts';

export interface DecisionRouteDeps {
  base: string;
  store: RequestStore;
  service: DecisionService;
  agentRequests: AgentRequests;
  /** The address for links, with no access key. */
  consoleUrl(): string;
  /** Names the settings and the build that this person's page should have. */
  settings(person: Person): string;
}

type ById = FastifyRequest<{ Params: { id: string } }>;

/** Under the minute after which many proxies give up on a reply. */
const LONGEST_WAIT_SECONDS = 55;

const waitSchema = v.object({
  wait: v.optional(
    v.pipe(v.string(), v.decimal('Expected seconds'), v.toNumber(), v.minValue(0)),
    '0',
  ),
});

const updatesSchema = v.object({
  source: v.picklist(['graymatter', 'swarmd']),
  since: v.optional(v.pipe(v.string(), v.digits('Expected a version'), v.toNumber()), '0'),
});

/** The routes by which people read and answer requests, and by which an asker reads its own. */
export function addDecisionRoutes(app: FastifyInstance, deps: DecisionRouteDeps): void {
  const { base, store, service } = deps;
  const waiters = new Waiters(store);
  const forPerson = (record: RequestRecord): object => ({
    ...viewOf(record, deps.consoleUrl()),
    record,
    at: store.deps.now(),
  });

  function action(
    name: string,
    role: Role,
    act: (id: string, person: Person, body: unknown) => Promise<RequestRecord>,
  ): void {
    app.post(`${base}v1/requests/:id/${name}`, async ({ params, caller, body }: ById) =>
      forPerson(await act(params.id, asPerson(caller, role), body)),
    );
  }

  action('votes', 'approver', (id, person, body) =>
    service.vote(id, person, parseBody(ballotSchema, body)),
  );
  action('revocation', 'approver', (id, person, body) =>
    service.revoke(id, person, parseBody(revocationSchema, body)),
  );
  action('resend', 'approver', (id, person) => service.resend(id, person));
  action('acknowledgement', 'approver', (id, person, body) =>
    service.acknowledge(id, person, parseBody(acknowledgementSchema, body)),
  );
  action('erasure', 'admin', (id, person) => service.erase(id, person));

  app.post(`${base}v1/requests/:id/reveal`, ({ params, caller }: ById) =>
    service.reveal(params.id, asPerson(caller, 'approver')),
  );

  app.get(`${base}v1/requests`, async ({ caller, query }) => {
    const readerOf = service.readerFor(asPerson(caller));
    const { records, ...page } = await historyPage(
      store,
      parseInput(historyQuerySchema, query),
      readerOf,
    );

    return { items: records.map(forPerson), ...page, at: store.deps.now() };
  });

  app.get(
    `${base}v1/requests/:id`,
    { config: { forAgents: true } },
    async ({ params, caller, query }: ById, reply) => {
      const seconds = Math.min(parseInput(waitSchema, query).wait, LONGEST_WAIT_SECONDS);

      const left = new AbortController();
      reply.raw.once('close', () => left.abort());

      const wait = (first: RequestRecord): Promise<RequestRecord> =>
        waiters.whilePending(first, seconds * 1000, left.signal);

      return caller.kind === 'person'
        ? forPerson(await wait(await service.read(params.id, caller)))
        : viewOf(await deps.agentRequests.collect(params.id, caller, wait), deps.consoleUrl());
    },
  );

  app.get(`${base}v1/request-updates`, async ({ caller, query }, reply) => {
    const person = asPerson(caller);
    const { source, since } = parseInput(updatesSchema, query);
    const readerOf = service.readerFor(person);

    reply.hijack();
    await streamUpdates(reply.raw, {
      store,
      source,
      since,
      readerOf,
      settings: () => deps.settings(person),
    });
  });
}

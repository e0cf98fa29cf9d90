import * as v from 'valibot';
import { onTestFinished } from 'vitest';
import { ballotSchema } from '../../../src/decisions/api.ts';
import { productionTargetIn } from '../../../src/decisions/record.ts';
import { testConfig } from '../../../src/model/testing/harness.ts';
import { decodeFrame } from '../../../src/sources/graymatter/decode/frame.ts';
import { NOON } from '../../../src/sources/graymatter/testing/reducing.ts';
import { ServerSecret } from '../../secret.ts';
import { openTestDatabase } from '../../testing/database.ts';
import { hearBusEvent } from '../busRequests.ts';
import { DecisionService } from '../service.ts';
import { RequestStore } from '../store.ts';

export const signedIn = (name) => ({ kind: 'person', name, role: 'approver' });

/** The real store and service, on a bus that only notes what it is sent. `dataDir` allows restarts. */
export async function busStore({ dataDir, guardrails = {}, secret = new ServerSecret() } = {}) {
  const delivered = [];
  let now = NOON;

  const bus = {
    reader: async () => ({ mayRead: () => true, withheld: null }),
    voter: async (person) => ({
      person,
      name: person.name,
      identity: { username: person.name, roles: ['ROLE_ADMIN'] },
    }),
    deliver: async (record) => void delivered.push(record),
  };

  const deck = {
    delivered,
    secret,
    wait: (seconds) => {
      now += seconds * 1000;
    },

    async hear(...messages) {
      for (const body of messages.map((message) => JSON.stringify(message))) {
        const heard = {
          event: decodeFrame(body, now),
          body,
          at: now,
          topic: '/topic/a',
          token: null,
        };
        await deck.store.change((requests) => hearBusEvent(requests, heard, deck.store.deps));
      }
    },

    get: (request) => deck.store.get(request.eventId),

    /** Every request, oldest first. */
    async all() {
      const records = [];
      for await (const record of deck.store.changedAfter('graymatter', 0)) records.push(record);

      return records.sort((first, second) => first.id.localeCompare(second.id));
    },

    async vote(id, name, choice) {
      const record = await deck.store.get(id);
      const target = productionTargetIn(record) ?? '';
      const ballot = v.parse(ballotSchema, { choice, revision: record.revision, target });

      return deck.service.vote(id, signedIn(name), ballot);
    },

    async restart(settings = guardrails) {
      await deck.store?.deps.database.close();

      deck.store = new RequestStore({
        database: await openTestDatabase(dataDir),
        secret,
        guardrails: testConfig({ guardrails: settings }).guardrails,
        now: () => now,
        backendNames: {},
      });
      deck.service = new DecisionService(deck.store, { bus }, async () => null);
    },

    close: () => deck.store.deps.database.close(),
  };

  await deck.restart();
  return deck;
}

export async function busStoreForTest(options) {
  const deck = await busStore(options);
  onTestFinished(deck.close);

  return deck;
}

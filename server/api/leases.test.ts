import * as v from 'valibot';
import { expect, test } from 'vitest';
import { configSchema } from '../../src/sources/config.ts';
import { RequestStore } from '../decisions/store.ts';
import { ServerSecret } from '../secret.ts';
import { openTestDatabase } from '../testing/database.ts';
import { keep } from '../testing/scratch.ts';
import { AgentRequests, MAX_OPEN_REQUESTS } from './requests.ts';

const AGENT = { kind: 'agent', name: 'shipper', owner: null, hash: '' } as const;
const REQUEST = { id: 'r1', title: 'Ship', lease: true, ttlMs: 600_000 };

async function setUp() {
  let now = Date.now() + 1000;

  const store = new RequestStore({
    database: await keep(openTestDatabase()),
    secret: new ServerSecret(),
    guardrails: v.parse(configSchema, {}).guardrails,
    now: () => now,
    backendNames: {},
  });

  const requests = new AgentRequests(store);
  await requests.ask(REQUEST, AGENT);
  await requests.sweep(now);

  return {
    requests,
    record: () => store.get('r1'),
    sleep(seconds) {
      now += seconds * 1000;
    },
    async listen(seconds) {
      for (let left = seconds; left > 0; left--) {
        now += 1000;
        await requests.sweep(now);
      }
    },
  };
}

test('a quiet asker is doubted, withdrawn after 60 s, and reopened by the same id', async () => {
  const { requests, record, listen } = await setUp();

  await listen(59);
  expect(await record()).toMatchObject({
    state: 'pending',
    doubts: [expect.stringMatching(/quiet/)],
  });

  await listen(1);
  expect((await record()).state).toBe('withdrawn');

  await requests.ask(REQUEST, AGENT);
  expect(await record()).toMatchObject({ state: 'pending', doubts: [], remarks: [] });
});

test('an asker that waits again ends the doubt, and keeps its request', async () => {
  const { requests, record, listen } = await setUp();
  await listen(20);

  await requests.collect('r1', AGENT, async (first) => {
    await listen(120);
    return first;
  });

  expect(await record()).toMatchObject({ state: 'pending', doubts: [] });
});

test('time in which the server did not listen does not count', async () => {
  const { record, listen, sleep } = await setUp();

  sleep(300);
  await listen(30);

  expect((await record()).state).toBe('pending');
});

test('a request that its asker withdrew, or whose deadline has passed, stays closed', async () => {
  const withdrawn = await setUp();
  await withdrawn.listen(60);
  await withdrawn.requests.withdraw('r1', AGENT);

  const late = await setUp();
  await late.listen(60);
  late.sleep(600);

  for (const { requests } of [withdrawn, late]) {
    expect((await requests.ask(REQUEST, AGENT)).record.state).toBe('withdrawn');
  }
});

test('a token can open only so many requests', async () => {
  const { requests } = await setUp();
  for (let open = 1; open < MAX_OPEN_REQUESTS; open++) await requests.ask({ title: 'x' }, AGENT);

  await expect(requests.ask({ title: 'x' }, AGENT)).rejects.toMatchObject({ status: 429 });
  expect((await requests.ask(REQUEST, AGENT)).isNew).toBe(false);
  expect((await requests.ask({ title: 'x' }, { ...AGENT, name: 'other' })).isNew).toBe(true);
});

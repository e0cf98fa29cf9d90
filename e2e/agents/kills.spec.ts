import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePorts } from '../../server/testing/ports.ts';
import { agentAt, ownerAt } from '../support/api.ts';
import { launch, scratchHome } from '../support/command.ts';
import { expect, test } from '../support/index.ts';

const KILLS = 20;
const ASKERS = 10;

test('20 kills under load lose and double nothing, and run nothing twice or unapproved', {
  tag: '@soak',
}, async ({ keep }) => {
  test.slow();

  const home = await keep(scratchHome());
  const [port] = await freePorts(1);
  const start = () => keep(launch(['--bus', '--port', String(port)], home));

  let server = await start();
  const url = await server.ready();
  const owner = ownerAt(url);
  const { token } = await owner.call('v1/agent-tokens', { name: 'load' });
  const post = agentAt(url, token);

  const askers = [];
  for (let index = 0; index < ASKERS; index++) {
    const ask = ['ask', '--id', `ask-${index}`, '--', 'sh', '-c', `echo ask-${index} >> ran`];
    askers.push(await keep(launch(ask, home)));
  }
  for (const asker of askers) await asker.id();

  // What the server has acknowledged. A call that a kill cuts short is repeated, as a client would.
  const requests: string[] = [];
  let isLoading = true;

  async function load(lane: number) {
    for (let count = 0; isLoading; count++) {
      const id = `load-${lane}-${count}`;

      // It expires at once, so that the token stays under its limit of open requests.
      const { status } = await untilAnswered(() =>
        post('v1/requests', { id, title: id, ttlMs: 1 }),
      );
      expect([200, 201]).toContain(status);
      requests.push(id);

      expect((await untilAnswered(() => post('v1/events', eventWith(id)))).status).toBe(202);

      await sleep(10);
    }
  }

  const lanes = Promise.all([load(0), load(1), load(2)]);

  for (let kill = 0; kill < KILLS; kill++) {
    const before = requests.length;
    await expect.poll(() => requests.length, { intervals: [10] }).toBeGreaterThan(before + 5);

    // Each vote is acknowledged shortly before a kill, which then falls on its claim or its report.
    if (kill % 2 === 0) {
      const index = kill / 2;
      const vote = await untilAnswered(() =>
        owner.vote(`ask-${index}`, index % 3 === 2 ? { choice: 'deny' } : {}),
      );
      expect(vote.status).toBe(200);
    }

    await sleep((kill * 37) % 150);
    await server.stop('SIGKILL');

    server = await start();
    await server.ready();
  }

  isLoading = false;
  await lanes;

  const approved = [];
  for (const [index, asker] of askers.entries()) {
    const id = `ask-${index}`;
    const isDenied = index % 3 === 2;

    expect((await asker.ended).status, id).toBe(isDenied ? 77 : 0);
    expect(await owner.read(id)).toMatchObject({
      state: isDenied ? 'denied' : 'approved',
      outcome: isDenied ? null : 'completed',
      record: { votes: [expect.anything()], alarms: [] },
    });

    if (!isDenied) approved.push(id);
  }

  const ran = join(home.path, 'ran');
  expect(existsSync(ran) && readFileSync(ran, 'utf8').trim().split('\n').sort()).toEqual(approved);

  const stored = [];
  for (let cursor = ''; cursor !== null; ) {
    const address = new URL(`v1/requests${new URL(url).search}&q=load-`, url);
    if (cursor) address.searchParams.set('cursor', cursor);

    const page = await (await fetch(address)).json();
    stored.push(...page.items.map(({ id }) => id));
    cursor = page.cursor;
  }

  expect(stored.sort()).toEqual(requests.sort());

  const logged = [];
  for (let cursor = 10 ** 14; cursor !== null; ) {
    const address = new URL(`v1/events${new URL(url).search}&limit=1000&cursor=${cursor}`, url);
    const page = await (await fetch(address)).json();

    logged.push(...page.items.map(({ entry }) => entry.input?.id));
    cursor = page.cursor;
  }

  expect(logged.filter((id) => id?.startsWith('load-')).sort()).toEqual(requests);
});

function eventWith(id: string) {
  return {
    protocol: 'graymatter.swarm',
    version: '0.1',
    eventId: id,
    correlationId: id,
    type: 'swarm.audit.notice',
    timestamp: new Date().toISOString(),
    source: { agentId: 'load' },
    payload: {},
  };
}

async function untilAnswered<Reply>(call: () => Promise<Reply>): Promise<Reply> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (tries === 2000) throw error;
      await sleep(20);
    }
  }
}

import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { events } from '../../../mock-server/index.ts';
import { matcherFor } from '../../../src/engine/activity/matcher.ts';
import { openTestDatabase, storedText } from '../../testing/database.ts';
import { until } from '../../testing/requests.ts';
import { builtIn } from '../testing/agents.ts';
import { openPage } from '../testing/watched.ts';

const codex = events.agent('codex');
const note = (text, fields = {}) =>
  events.event('audit.notice', codex, { data: { text }, ...fields });
const filler = (count) => Array.from({ length: count }, (_, index) => note(`filler ${index}`));

/** Every match, by every page. */
async function found(server, query) {
  const ids = [];

  for (let from = {}; ; ) {
    const route = `v1/activity?${new URLSearchParams({ ...query, ...from })}`;
    const { items, cursor } = (await server.call(route)).body;

    ids.push(...items.map(({ id }) => id));
    if (cursor === null) return ids;
    from = { cursor };
  }
}

/** Lists the first and last entry of each summary. */
async function summariesOf(server) {
  const database = await openTestDatabase(server.dataDir);
  onTestFinished(() => database.close());

  return async () => {
    const select = database.sql.selectFrom('event_summaries').select(['first_seq', 'last_seq']);
    return (await select.orderBy('first_seq').execute()).map(Object.values);
  };
}

describe('a search of the log', () => {
  it('finds just what the page would find, with a summary or without', async () => {
    const { server, addAgent } = await builtIn();
    const agent = await addAgent('codex');
    const longAgo = Date.now() - 7 * 86_400_000;

    const odd = () => [
      note('100% of a_b, "quoted" and C:\\Temp\\new'),
      note("'; drop table events; -- ÉCOLE Straße ΟΔΟΣ 部署 🚀"),
      note('last week', { at: longAgo, correlationId: 'old thread' }),
      events.event('git.commit', codex, {
        data: { commit: '4d5a3f0' },
        workspace: { repo: 'a/b' },
      }),
      events.event('task.failed', codex, { data: { title: 'Move it' } }),
    ];

    for (const batch of [odd(), filler(400), odd(), filler(400), odd()]) await agent.post(batch);

    const summaries = await summariesOf(server);
    await until(async () => expect(await summaries()).toHaveLength(2));

    const page = await openPage(server);
    await page.isLive();
    const held = [...page.look().events.values()];

    async function expectAsOnPage(query, filter) {
      const { from = 0, to = Infinity } = filter;
      const expected = held.filter(matcherFor(filter)).filter(({ at }) => at >= from && at < to);

      expect((await found(server, query)).sort()).toEqual(expected.map(({ id }) => id).sort());
      return expected.length;
    }

    const thrice = `100% a_b "quoted" c:\\temp\\n '; école οδος 部署 🚀 4D5A3 committed “move`;
    for (const q of [...thrice.split(' '), 'Failed at it”']) {
      expect(await expectAsOnPage({ q }, { text: q }), q).toBe(3);
    }

    for (const q of ['%%', 'a_c', 'committed filler', '\0']) {
      expect(await expectAsOnPage({ q }, { text: q }), q).toBe(0);
    }

    for (const filter of [{ project: 'a/b' }, { type: 'git' }, { thread: 'old thread' }]) {
      expect(await expectAsOnPage(filter, filter)).toBe(3);
    }

    const [week, byAgent] = [
      { from: longAgo - 1000, to: longAgo + 1000 },
      { agent: 'graymatter:codex-01' },
    ];

    expect(await expectAsOnPage(week, week)).toBe(3);
    expect(await expectAsOnPage({ failed: 1 }, { failedOnly: true })).toBe(3);
    expect(await expectAsOnPage(byAgent, byAgent)).toBe(815);

    const texts = held.flatMap(({ summary, original }) =>
      /filler/.test(summary) ? [] : [summary, original],
    );

    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...texts), fc.nat(), async (text, start) => {
        const q = [...text]
          .slice(start % text.length)
          .slice(0, 7)
          .join('');
        await expectAsOnPage({ q: `${q} 4d5a3` }, { text: `${q} 4d5a3` });
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  it('keeps no summary of what was erased or deleted, and mends the gap', async () => {
    const { server, addAgent } = await builtIn({ retention: { maxBytes: 2 ** 21 } });
    const agent = await addAgent('codex');
    const request = events.deployRequest({ source: codex, data: { reason: 'embarrassing' } });
    const summaries = await summariesOf(server);
    const all = [
      [1, 400],
      [401, 800],
      [801, 1200],
    ];

    for (const batch of [filler(500), request, filler(700)]) await agent.post(batch);
    await until(async () => expect(await summaries()).toEqual(all));
    expect(await found(server, { q: 'embarrassing' })).toEqual([request.eventId]);

    const database = await openTestDatabase(server.dataDir);
    onTestFinished(() => database.close());
    const middle = database.sql
      .selectFrom('event_summaries')
      .select('bits')
      .where('first_seq', '=', 401);
    const bits = async () => new Uint8Array((await middle.executeTakeFirstOrThrow()).bits).join();
    const before = await bits();

    await server.vote(await server.sees(request.eventId), { choice: 'deny', reason: 'No' });
    await server.call(`v1/requests/${request.eventId}/erasure`, {});

    expect(await found(server, { q: 'embarrassing' })).toEqual([]);
    expect((await server.call(`v1/activity/${request.eventId}`)).status).toBe(404);
    await until(async () => expect(await summaries()).toEqual(all));
    expect(await bits()).not.toBe(before);
    expect(await storedText(server.dataDir)).not.toContain('embarrassing');

    for (let count = 0; count < 5; count++) await agent.post(note('a b '.repeat(75_000)));
    await until(async () => expect((await summaries())[0]).not.toEqual(all[0]));
  });

  it('finds only the masked copy, and a hook’s event for people alone', async () => {
    const { server, addAgent } = await builtIn();
    const agent = await addAgent('codex');
    const secret = note('signing in', { data: { user: 'robot', password: 'hunter2-hunter2' } });

    const hook = events.event(
      'tool.started',
      { agentId: 's-1' },
      { metadata: { hook: 'PreToolUse' } },
    );

    await agent.post([secret, hook]);

    expect(await found(server, { q: 'robot' })).toEqual([secret.eventId]);
    expect(await found(server, { q: 'hunter2' })).toEqual([]);
    expect(await found(server, { q: 'session s-1' })).toEqual([hook.eventId]);
    expect((await agent.http('GET', 'v1/activity')).status).toBe(403);
  });
});

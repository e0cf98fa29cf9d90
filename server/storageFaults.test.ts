import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import { events } from '../mock-server/index.ts';
import { builtIn } from './bus/testing/agents.ts';
import { entriesOf, heard, openPage, watched } from './bus/testing/watched.ts';
import { startConsole, until } from './testing/requests.ts';
import { scratchFolder } from './testing/scratch.ts';

const pragma = (server, text) => sql.raw(`pragma ${text}`).execute(server.database().sql);

describe('a database that cannot be written to', () => {
  it('refuses a vote with the cause and sends nothing, and the time is a gap once it can', async () => {
    const world = await watched();
    const { bus, server } = world;
    const record = await server.sees((await heard(world, events.deployRequest())).eventId);
    const page = await openPage(server);

    await page.isLive();
    await pragma(server, 'query_only = on');

    expect(await server.vote(record, { choice: 'approve' })).toEqual({
      status: 503,
      body: { error: 'Nothing was stored or sent: the database cannot be written to.' },
    });
    expect(bus.sent.all()).toEqual([]);

    const lostAt = Date.now();
    bus.publish(events.deployRequest());

    await until(() => expect(bus.subscribers('/topic/agents')).toBe(0));
    await until(() => expect(page.status.problems[0]?.cause).toMatch(/cannot store events/));
    expect(page.status.state).toBe('down');

    await pragma(server, 'query_only = off');
    await page.isLive();

    const { gap } = (await entriesOf(server)).findLast(({ entry }) => entry.gap).entry;
    expect(gap.to).toBeGreaterThan(lostAt);
    expect((await server.vote(record, { choice: 'approve' })).status).toBe(200);
  });

  it('when full, acknowledges and delivers nothing that it did not store', async () => {
    const { server, addAgent } = await builtIn();
    const scout = await addAgent('scout');
    const merge = () =>
      events.event('git.merged', scout.source, { data: { blob: 'a b '.repeat(50_000) } });
    const seen = await (await scout.connect()).subscribe('/topic/git-activity');

    await scout.post(events.heartbeat(scout.source));
    await pragma(server, 'max_page_count = 1');

    expect(await scout.post(merge())).toMatchObject({
      status: 503,
      body: { error: expect.stringMatching(/disk is full/) },
    });
    expect(await (await scout.connect()).send('/topic/git-activity', merge())).toMatch(
      /disk is full/,
    );

    await pragma(server, 'max_page_count = 1000000');
    const stored = merge();
    await scout.post(stored);

    await until(() =>
      expect(seen.map(({ body }) => JSON.parse(body).eventId)).toEqual([stored.eventId]),
    );
  });
});

describe('a damaged database', () => {
  it.each([
    ['is not one', () => Buffer.from('Not a database. '.repeat(1000))],
    ['has lost pages', (bytes) => bytes.fill(0xff, 8192, bytes.length - 4096)],
  ])('that %s is refused, and left as it is', async (_, damage) => {
    const { server } = await builtIn();
    await server.database().purge();

    const damaged = damage(readFileSync(join(server.dataDir, 'swarmdeck.db')));
    const dataDir = scratchFolder();
    writeFileSync(join(dataDir, 'swarmdeck.db'), damaged);

    await expect(startConsole({ bus: true, dataDir })).rejects.toThrow(
      /is damaged\. It was left as it is/,
    );
    expect(readFileSync(join(dataDir, 'swarmdeck.db')).equals(damaged)).toBe(true);
  });
});

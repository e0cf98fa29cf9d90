import fc from 'fast-check';
import { sql as raw } from 'kysely';
import { expect, test, vi } from 'vitest';
import { agentServer } from '../agents/testing/agentServer.ts';
import { openTestDatabase, storedText, TEST_SECRET } from '../testing/database.ts';
import { until } from '../testing/requests.ts';
import { keep, scratchFolder, serveScratchPage } from '../testing/scratch.ts';
import { readFact, writeFact } from './facts.ts';

async function twoConnections() {
  const folder = scratchFolder();
  return Promise.all([keep(openTestDatabase(folder)), keep(openTestDatabase(folder))]);
}

test('writers in two processes take turns', async () => {
  const both = await twoConnections();

  const counts = await Promise.all(
    Array.from({ length: 40 }, (_, index) =>
      both[index % 2].write(async ({ sql }) => {
        const count = Number((await readFact(sql, 'count')) ?? 0) + 1;

        await new Promise(setImmediate);
        await writeFact(sql, 'count', String(count));
        return count;
      }),
    ),
  );

  expect(new Set(counts).size).toBe(40);
});

test('a transaction that fails leaves nothing, and frees the lock', async () => {
  const [first, second] = await twoConnections();

  const failing = first.write(async ({ sql }) => {
    await writeFact(sql, 'half', 'done');
    await sql.insertInto('facts').values({ name: 'half', value: 'again' }).execute();
  });

  await expect(failing).rejects.toThrow(/unique/i);
  expect(await second.write(({ sql }) => readFact(sql, 'half'))).toBeUndefined();
});

test('writes that wait together each stand or fall on their own, and see those before them', async () => {
  const [first, second] = await twoConnections();
  const committed = [];

  const add = (name, then = () => {}) =>
    first.write(async ({ sql, afterCommit }) => {
      afterCommit(() => committed.push(name));
      await writeFact(sql, 'names', `${(await readFact(sql, 'names')) ?? ''}${name}`);
      await then(sql);
    });

  const outcomes = await Promise.allSettled([
    add('a'),
    add('b', () => Promise.reject(new Error('Refused'))),
    add('c'),
    add('d', (sql) => sql.insertInto('facts').values({ name: 'names', value: '' }).execute()),
    add('e'),
  ]);

  expect(outcomes.map(({ reason }) => reason?.message)).toEqual([
    undefined,
    'Refused',
    undefined,
    expect.stringMatching(/unique/i),
    undefined,
  ]);
  expect(committed).toEqual(['a', 'c', 'e']);
  expect(await readFact(second.sql, 'names')).toBe('ace');
});

test('no write is reported as stored when a later one loses their transaction', async () => {
  const [first, second] = await twoConnections();

  const outcomes = await Promise.allSettled([
    first.write(({ sql }) => writeFact(sql, 'earlier', 'lost')),
    first.write(({ sql }) => raw`rollback`.execute(sql)),
    first.write(({ sql }) => writeFact(sql, 'later', 'lost')),
  ]);

  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'rejected']);
  for (const name of ['earlier', 'later']) expect(await readFact(second.sql, name)).toBeUndefined();
});

test('a long line of writes leaves time to read sockets', async () => {
  const [database] = await twoConnections();
  let written = 0;

  const writes = Array.from({ length: 200 }, () => database.write(async () => written++));
  await writes[0];
  await new Promise(setImmediate);

  expect(written).toBeLessThan(200);
  await Promise.all(writes);
});

test("another process's write is noticed even if nobody announces it", async () => {
  const [first, second] = await twoConnections();
  const seen = vi.fn();

  second.onChange('facts', () => readFact(second.sql, 'news').then(seen, () => {}));
  await first.write(({ sql }) => writeFact(sql, 'news', 'unannounced'));

  await until(() => expect(seen).toHaveBeenCalledWith('unannounced'));
});

test('readAll gives one moment, whatever is written meanwhile', async () => {
  const [reader, writer] = await twoConnections();
  const token = (name) => ({ hash: name, name, owner: null, created_at: 1 });
  const before = Array.from({ length: 250 }, (_, index) => token(`before-${index}`));
  const names = [];

  await writer.write(({ sql }) => sql.insertInto('agent_tokens').values(before).execute());

  await reader.readAll(async (table, rows) => {
    if (table === 'agent_tokens') names.push(...rows.map(({ name }) => name));
    await writer.write(({ sql }) =>
      sql.insertInto('agent_tokens').values(token(crypto.randomUUID())).execute(),
    );
  });

  expect(names.sort()).toEqual(before.map(({ name }) => name).sort());
});

test('a server with another secret is refused', async () => {
  const settings = { bus: true, dataDir: scratchFolder() };
  const startWith = (secret) =>
    serveScratchPage({ ...settings, env: { SWARMDECK_SECRET: secret } });

  const first = await startWith(TEST_SECRET);

  await expect(startWith(`${TEST_SECRET}!`)).rejects.toThrow('not the secret that this database');
  await expect(startWith('')).rejects.toThrow('needs SWARMDECK_SECRET');
  expect((await startWith(` ${TEST_SECRET}\r\n`)).key).toBe(first.key);
  expect(await storedText(first.dataDir)).not.toMatch(new RegExp(`${TEST_SECRET}|${first.key}`));
});

test('a search finds exactly the requests that hold its words, and none that were erased', async () => {
  const server = await agentServer();
  const { call } = await server.addAgent('asker');
  const text = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom(...'жя"%_!*\\🚀'), minLength, maxLength });

  const titles = fc.sample(text(8, 30), { seed: 1, numRuns: 30 });
  const find = async (words) => {
    const { body } = await server.asOwner('GET', `v1/requests?q=${encodeURIComponent(words)}`);
    return body.items.map(({ id }) => Number(id)).sort();
  };

  for (const [id, title] of titles.entries())
    await call('POST', 'v1/requests', { id: `${id}`, title });
  for (const id of ['0', '1', '2']) await server.vote(id);

  for (const words of fc.sample(fc.array(text(2, 4), { minLength: 1, maxLength: 2 }), {
    seed: 2,
    numRuns: 60,
  })) {
    const holders = titles.flatMap((title, id) =>
      words.every((word) => title.includes(word)) ? id : [],
    );
    expect(await find(words.join(' '))).toEqual(holders.sort());
  }

  await call('POST', 'v1/requests', { id: '99', title: 'Drop ψωφ' });
  await server.vote('99', { choice: 'deny' });
  expect(await find('ψωφ')).toEqual([99]);

  expect((await server.asOwner('POST', 'v1/requests/99/erasure', {})).status).toBe(200);
  expect(await find('ψωφ')).toEqual([]);

  const stored = await storedText(server.dataDir);
  for (const form of ['ωφ', Buffer.from('ωφ').toString('latin1')])
    expect(stored.includes(form)).toBe(false);

  expect((await call('GET', 'v1/requests/a%00b')).status).toBe(404);
  await server.restart();
});

import * as v from 'valibot';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { erase } from '../../../decisions/erase.ts';
import { close, newRecord } from '../../../decisions/lifecycle.ts';
import { createTables } from '../../../model/board.ts';
import { BLANK_REQUEST } from '../../../model/decisionRow.ts';
import { defineSource } from '../../../model/source.ts';
import { aDecision, anAnswer } from '../../../model/testing/decisions.ts';
import { testConfig } from '../../../model/testing/harness.ts';
import { withRecords } from './index.ts';

const SERVER = { settings: 'one', person: { name: 'owner', role: 'admin' } };
const NOW = 1_000_000;

const aRecord = (id, fields = {}) =>
  newRecord({
    id,
    origin: 'daemon',
    thread: id,
    kind: 'permission',
    card: { ...BLANK_REQUEST, title: `Title of ${id}`, asker: { name: 'Agent' } },
    asker: { key: 'agent' },
    arrivedAt: NOW,
    choices: ['approve', 'deny'],
    version: 1,
    ...fields,
  });

const closed = (record, state = 'denied') => ({
  ...close(record, state, NOW),
  version: record.version + 1,
});

/** A page whose source puts up the rows that it is given, and a server that the test speaks for. */
function start({ journal = [], stored = [], server = SERVER, reply } = {}) {
  const innerAct = vi.fn(async () => ({ ok: true }));
  const feed = new Map();
  const add = (line) => feed.set(line.key, line);
  const board = { ...createTables(), activity: { add }, evicted() {} };
  const config = testConfig({ swarmd: {}, server: server ?? undefined });
  const link = {};
  const calls = [];
  const streams = [];

  const source = withRecords(
    'swarmd',
    defineSource({
      inputSchema: v.looseObject({ id: v.string() }),
      createReducer: (_config, { decisions }) => ({
        apply(row) {
          const ids = { key: `swarmd:${row.id}`, requestId: `own-${row.id}` };
          decisions.put(aDecision({ source: 'swarmd', origin: 'daemon', ...ids, ...row }));
          return true;
        },
        publish() {},
        mustKeep: () => true,
      }),
      connect: () => ({ act: innerAct, wake() {}, close() {} }),
    }),
  ).open(config, board);

  async function fetch(address, init) {
    const { pathname, searchParams } = new URL(address);
    calls.push({ pathname, body: init.body && JSON.parse(init.body) });

    if (init.method === 'POST') return reply();
    if (pathname === '/v1/request-updates') {
      return new Response(new ReadableStream({ start: (opened) => streams.push(opened) }));
    }

    const found = stored.filter(({ thread }) => searchParams.getAll('thread').includes(thread));
    const items = found.map((record) => ({ record }));
    return Response.json({ items, cursor: null, withheld: null, at: NOW });
  }

  for (const input of journal) source.replay(input, NOW);

  const forget = vi.fn();
  const host = { config, baseUrl: 'http://console.test/', credential: null, now: () => NOW };
  const report = (change) => Object.assign(link, change);
  const written = [];
  const connection = source.connect({ ...host, fetch, report, forget }, (input) =>
    written.push(input),
  );
  onTestFinished(() => connection.close());

  const rows = () => {
    source.publish(NOW);
    return board.decisions.all();
  };

  const send = (...updates) => {
    const text = updates.map((update) => `data: ${JSON.stringify(update)}\n\n`).join('');
    streams.at(-1).enqueue(new TextEncoder().encode(text));
  };

  return {
    ...{ source, connection, written, calls, innerAct, link, rows, send, forget, feed },
    cut: () => streams.at(-1).close(),
    states: () => rows().map(({ id, state, isRecorded }) => [id, state, isRecorded]),

    async catchUp(...records) {
      send({ type: 'hello', settings: 'one' }, ...records.map((each) => update(each)), CURRENT);
      await expect.poll(() => link.records.state, { interval: 2 }).toBe('live');
    },
  };
}

const CURRENT = { type: 'current', withheld: null };
const update = (record, at = NOW) => ({ type: 'record', record, at });
const input = (record) => ({ kind: 'server-record', record, at: NOW });

describe('the server’s records', () => {
  it('put a request made over HTTP in the feed, with its ruling and its outcome', () => {
    const asked = aRecord('ship', { origin: 'http', kind: 'deploy' });
    const ruling = { by: 'bo', at: NOW, basis: 'verified', reason: null, proof: null };
    const ran = {
      ...closed(asked, 'approved'),
      ruling: {
        ...ruling,
        approvers: ['ada', 'bo'],
        validUntil: null,
        policy: null,
        receipt: null,
      },
      outcome: { by: 'agent', at: NOW, status: 'failed', note: null, starts: [] },
    };

    const { feed } = start({ journal: [asked, ran, aRecord('held')].map(input), server: null });

    expect([...feed.values()]).toMatchObject([
      { type: 'deploy.requested', actor: { name: 'Agent' }, summary: 'Asked: Title of ship' },
      { type: 'deploy.approved', actor: { name: 'ada, bo' }, failed: false },
      { type: 'deploy.failed', actor: { name: 'Agent' }, failed: true },
    ]);
  });

  it('take the place of the source’s own rows, and leave those with no record', async () => {
    const old = closed(aRecord('old'));
    const journal = [{ id: 'new' }, { id: 'old' }, { id: 'only-here', state: 'approved' }];
    const page = start({ journal, stored: [old] });

    expect(page.states()).toEqual([]);
    await page.catchUp(aRecord('new'));

    expect(page.states().sort()).toEqual([
      ['new', 'pending', true],
      ['old', 'denied', true],
      ['only-here', 'approved', false],
    ]);
  });

  it('are not shown as open once the server has stopped sending them', async () => {
    const [settled, lost] = [aRecord('settled'), aRecord('lost')];
    const page = start({ journal: [settled, lost].map(input), stored: [closed(settled)] });

    await page.catchUp();

    expect(page.states()).toEqual([['settled', 'denied', true]]);
  });

  it('replay with no server, and only the newest copy outlives retention', async () => {
    const page = start();
    await page.catchUp(aRecord('a'), aRecord('a'), closed(aRecord('a')), aRecord('a'));

    expect(page.written.map(page.source.mustKeep)).toEqual([false, true]);
    expect(start({ journal: page.written, server: null }).states()).toEqual([
      ['a', 'denied', true],
    ]);
  });

  it('go by the server’s clock', async () => {
    const serverNow = NOW - 600_000;
    const page = start();
    const deadline = { at: serverNow + 60_000, outcome: 'expires' };

    await page.catchUp();
    page.send(update(aRecord('a', { deadline }), serverNow));

    await expect.poll(page.rows).toMatchObject([{ open: true, deadline: { at: NOW + 60_000 } }]);
  });

  it('do not come back into an erased journal, unless they still need someone', async () => {
    const records = [closed(aRecord('done')), aRecord('open')];
    const before = start();
    await before.catchUp(...records);

    const after = start({ journal: before.source.bookmark() });
    await after.catchUp(...records);

    expect(after.written.map(({ record }) => record.id)).toEqual(['open']);
  });

  it('leave the journal when an admin erases them', async () => {
    const record = closed(aRecord('a'));
    const marker = { ...erase(record, { by: 'owner', at: NOW }), version: 9 };
    const page = start();
    await page.catchUp(record, aRecord('b'), marker);

    const [[edit]] = page.forget.mock.calls;
    const kept = page.written.map(edit).filter(Boolean);

    expect(kept.map(({ record }) => record.card.title)).toEqual(['Title of b', 'Erased request']);
  });
});

describe('the stream of records', () => {
  it('says when it is down, and then shows the source’s own rows', async () => {
    const page = start({ journal: [{ id: 'a' }] });
    await expect.poll(() => page.calls).toHaveLength(1);
    page.cut();

    await expect.poll(() => page.link.records.state, { interval: 2 }).toBe('down');
    expect(page.states()).toEqual([['a', 'pending', false]]);
  });

  it('says that the page is outdated when the server has other settings', async () => {
    const page = start();
    page.send({ type: 'hello', settings: 'two' }, update(aRecord('a')), CURRENT);

    await expect.poll(() => page.link.records.state).toBe('outdated');
    expect(page.states()).toEqual([]);
  });
});

describe('an answer', () => {
  const answerTo = (page) => {
    const answer = anAnswer(page.rows()[0], { choice: 'deny', text: 'No' });
    return page.connection.act({ type: 'answer', answer });
  };

  it('goes to the server, whose reply is shown at once', async () => {
    const record = aRecord('a/1');
    const page = start({ reply: () => Response.json({ record: closed(record), at: NOW }) });
    await page.catchUp(record);

    expect(await answerTo(page)).toEqual({ ok: true });
    expect(page.calls.at(-1)).toMatchObject({
      pathname: '/v1/requests/a%2F1/votes',
      body: { choice: 'deny', reason: 'No', revision: record.revision },
    });
    expect(page.states()).toEqual([['a/1', 'denied', true]]);
    expect(page.innerAct).not.toHaveBeenCalled();
  });

  it('fails with the server’s own sentence', async () => {
    const error = 'It is too late: ada has already approved this request.';
    const page = start({ reply: () => Response.json({ error }, { status: 409 }) });
    await page.catchUp(aRecord('a'));

    expect(await answerTo(page)).toEqual({ ok: false, reason: error });
  });

  it('goes to the backend from a page alone', async () => {
    const page = start({ journal: [{ id: 'a' }], server: null });
    await answerTo(page);

    expect(page.innerAct).toHaveBeenCalledOnce();
    expect(page.calls).toEqual([]);
  });
});

import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { startDaemon } from '../../mock-server/index.ts';
import { readRecord } from '../decisions/rows.ts';
import { openTestDatabase, storedText } from '../testing/database.ts';
import { startRecorder } from '../testing/recorder.ts';
import { startConsole } from '../testing/requests.ts';
import { keep, scratchFolder } from '../testing/scratch.ts';

const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url), 'utf8');

// Written by the first release, with a password that its masking missed.
const JOURNAL = 'journal-261a1f6ee3fe.jsonl';
const WRITTEN = {
  [JOURNAL]: sample(`data-folder-v1/${JOURNAL}`),
  'answers.jsonl': sample('data-folder-v1/answers.jsonl'),
};

async function open(dataDir, settings = {}) {
  return startConsole({ dataDir, swarmd: (await keep(startDaemon())).url, ...settings });
}

async function rowsIn(dataDir, table = 'requests') {
  const database = await keep(openTestDatabase(dataDir));
  return database.sql.selectFrom(table).selectAll().execute();
}

async function recordsIn(dataDir) {
  const rows = await rowsIn(dataDir);
  return Object.fromEntries(
    rows.map((row) => [row.id, { ...readRecord(row), backend: row.backend }]),
  );
}

const oldFilesIn = (dataDir) => readdirSync(dataDir).filter((name) => name.includes('.jsonl'));

describe('a data folder of the first release', () => {
  it('opens whole and unverified, with no alarm and no webhook', async () => {
    const hook = await startRecorder();
    const dataDir = scratchFolder({
      ...WRITTEN,
      'journal-000000000000.jsonl': sample('journal-v1.jsonl'),
      'answers.1.jsonl': sample('answers-v1.jsonl'),
    });

    await open(dataDir, { notifyUrl: hook.url, notifyEvents: ['opened', 'alarm', 'settled'] });
    const records = await recordsIn(dataDir);
    const unverified = (fields) => ({ basis: 'unverified', ...fields });

    expect(records).toMatchObject({
      production: {
        backend: 'graymatter http://127.0.0.1:45701',
        state: 'approved',
        ruling: unverified({ by: 'release-owner' }),
        outcome: { status: 'completed' },
      },
      denied: { state: 'denied', outcome: { status: 'started' } },
      unanswered: { ruling: null },
      'sample-request': { backend: 'graymatter https://valkyrai.example', state: 'denied' },
      'req-1': { state: 'denied', ruling: unverified({ reason: 'Not on main' }) },
      'd73373f7-3b17-4dce-bd81-6a56b96fd8de': { state: 'denied' },
      3: { state: 'answered', ruling: unverified({ by: 'operator', reason: 'Left' }) },
    });

    expect(Object.keys(records)).toHaveLength(8);
    expect(await rowsIn(dataDir, 'events')).toHaveLength(10);
    expect(Object.values(records).flatMap(({ alarms }) => alarms)).toEqual([]);
    expect([await rowsIn(dataDir, 'outbox'), hook.requests]).toEqual([[], []]);
    expect(oldFilesIn(dataDir)).toEqual([]);
  });

  it('keeps no password, and no digest that could test a guess at one', async () => {
    const dataDir = scratchFolder({ ...WRITTEN, [`${JOURNAL}.draft`]: WRITTEN[JOURNAL] });
    const request = WRITTEN[JOURNAL].split('\n').find((line) => line.includes('swordfish'));
    const { digest } = JSON.parse(request).input.request.ask;

    await open(dataDir);

    expect(oldFilesIn(dataDir)).toEqual([]);
    expect(await storedText(dataDir)).not.toMatch(new RegExp(`swordfish|${digest}`));
  });

  it('is imported once by servers that start together, and not again if it comes back', async () => {
    const dataDir = scratchFolder(WRITTEN);
    const swarmd = (await keep(startDaemon())).url;
    const [first] = await Promise.all([open(dataDir, { swarmd }), open(dataDir, { swarmd })]);
    const records = await recordsIn(dataDir);

    await first.restart(() =>
      writeFileSync(join(dataDir, 'answers.jsonl'), WRITTEN['answers.jsonl']),
    );

    expect(Object.keys(records)).toHaveLength(6);
    expect(Object.keys(await recordsIn(dataDir))).toEqual(Object.keys(records));
    expect(oldFilesIn(dataDir)).toEqual([]);
  });

  it('loses only a torn line, and leaves a newer file alone', async () => {
    const [header, request, denial] = sample('journal-v1.jsonl').split('\n');
    const newer = WRITTEN[JOURNAL].replace('"version":1', '"version":2');
    const dataDir = scratchFolder({
      'journal-000000000000.jsonl': [header, request, request.slice(0, 99), denial].join('\r\n'),
      [JOURNAL]: newer,
    });

    const { lines } = await open(dataDir);

    expect(Object.values(await recordsIn(dataDir))).toMatchObject([{ state: 'denied' }]);
    expect(readFileSync(join(dataDir, JOURNAL), 'utf8')).toBe(newer);
    expect(lines.join('\n')).toMatch(/could not be read: 1\./);
    expect(lines.join('\n')).toMatch(/a newer Swarmdeck wrote it/);
  });

  it("joins an old answer to the daemon's own account of it", async () => {
    const daemon = await keep(startDaemon());
    const ask = daemon.askRunPermission({ command: 'make clean' });
    const path = `/v1/runs/${ask.run.run.id}/permissions/${ask.id}`;
    const line = {
      version: 1,
      at: new Date(),
      path,
      answer: { message: 'No' },
      status: 200,
      from: '::1',
    };
    const dataDir = scratchFolder({ 'answers.jsonl': JSON.stringify(line) });

    ask.answerElsewhere(false);
    const deck = await open(dataDir, { swarmd: daemon.url });

    await deck.sees(ask.id, {
      card: { exhibits: [{ text: 'make clean' }] },
      ruling: { reason: 'No' },
    });
    expect(await deck.records()).toHaveLength(1);
    expect(existsSync(join(dataDir, 'answers.jsonl'))).toBe(false);
  });
});

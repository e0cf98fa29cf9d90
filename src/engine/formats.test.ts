import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { openDB } from 'idb';
import { describe, expect, it, onTestFinished } from 'vitest';
import { isFinished } from '../model/task.ts';
import { testConfig } from '../model/testing/harness.ts';
import { Engine } from './engine.ts';
import storedChunks from './samples/browser-journal-v1.json' with { type: 'json' };
import { ChunkStore } from './storage/chunks.ts';
import { OFFLINE, person, queen, until, worker } from './testing/deck.ts';
import { credentialOf } from './testing/rig.ts';
import { exportRecording, openJournal, openRecording } from './travel.ts';

// Both samples were written by the first release, of the same few seconds. They never change.

const recording = readFileSync(new URL('samples/recording-v1.jsonl', import.meta.url), 'utf8');
const { from, to } = JSON.parse(recording.split('\n', 1)[0]);

const SAMPLE_CONFIG = {
  now: to,
  graymatter: { backend: 'https://valkyrai.example' },
  swarmd: { backend: 'http://127.0.0.1:7777' },
  didactyl: {
    relays: ['wss://relay.example'],
    queens: [queen.pubkey],
    trusted: [worker.pubkey, person.pubkey],
  },
};

let databases = 0;

/** An engine that reaches no backend, on a database as the first release laid it out. */
async function engineOn(chunks, config = SAMPLE_CONFIG) {
  const name = `formats-${++databases}`;

  const database = await openDB(name, 1, {
    upgrade: (fresh) =>
      fresh
        .createObjectStore('chunks', { keyPath: 'id', autoIncrement: true })
        .createIndex('journal', 'journal'),
  });

  for (const chunk of chunks) await database.put('chunks', chunk);

  const credentials = { graymatter: credentialOf('release-owner') };

  const engine = new Engine(
    {
      config: testConfig(config),
      baseUrl: 'https://deck.example/',
      credentials,
      retentionHours: 24,
    },
    { ...OFFLINE, chunks: new ChunkStore(name) },
  );

  onTestFinished(() => engine.close());
  return { engine, stored: () => database.getAll('chunks') };
}

function expectTheSample(board) {
  const decisions = board.decisions.all().toSorted((a, b) => a.key.localeCompare(b.key));

  expect(decisions).toMatchObject([
    { source: 'didactyl', state: 'pending' },
    { id: 'merge', state: 'pending' },
    { id: 'qa', state: 'approved', ruling: { by: 'release-owner' } },
    { source: 'swarmd', state: 'denied', ruling: { reason: 'Not on main' } },
  ]);

  expect(board.tasks.get('graymatter:checkout').title).toBe('Mend the café’s checkout');
  expect(board.links.get('graymatter').gaps).toHaveLength(1);
}

describe("the browser's journal", () => {
  it('opens whole as version 1 stored it', async () => {
    const { engine } = await engineOn(storedChunks);

    await until(() => expectTheSample(engine.board));
    expect(engine.status().storage).toMatchObject({ unreadable: 0, problem: null });
  });

  it('counts what a later release wrote, and keeps it through retention', async () => {
    const { journal } = storedChunks.findLast((chunk) => chunk.journal.includes('graymatter'));

    const lines = [
      '{"at":1,"source":"graymatter","input":{"kind":"of-a-later-release"}}',
      '{"at":2,"source":"graymatter","bookmark":"An entry of a new sort"}',
    ];

    const noise = '{"at":3,"source":"graymatter","link":"live"}';
    const mixed = {
      id: 101,
      version: 1,
      journal,
      sifted: false,
      text: [...lines, noise].join('\n'),
    };
    const newer = { id: 102, version: 2, journal, packed: [1, 2, 3] };

    const { engine, stored } = await engineOn([...storedChunks, mixed, newer]);
    await until(() => expectTheSample(engine.board));
    await engine.session('graymatter').runner.trim(Infinity);

    expect(engine.status().storage.unreadable).toBe(3);
    expect((await openJournal(engine)).player.span.unreadable).toBe(3);
    const sifted = (await stored()).flatMap((chunk) =>
      chunk.sifted ? chunk.text.split('\n') : [],
    );

    expect(sifted).toEqual(expect.arrayContaining(lines));
    expect(sifted).not.toContain(noise);
    expect(await stored()).toContainEqual(newer);
  });
});

describe('a recording', () => {
  async function open(file) {
    const { engine } = await engineOn([], {});
    return (await openRecording(engine, file)).player;
  }

  it('opens whole as version 1 wrote it, on a console with no backend', async () => {
    const player = await open(new Blob([recording]));

    expectTheSample(player.board);
    expect(player.span).toMatchObject({ from, to, unreadable: 0 });
  });

  it('that ends within a gap still shows it', async () => {
    const whole = await open(new Blob([recording]));
    const [gap] = whole.span.gaps;
    const excerpt = await open(await exportRecording(whole, from, gap.from + 500));

    expect(gap).toMatchObject({ source: 'GrayMatter', from: 1798715005229, to: 1798715006821 });
    expect(excerpt.span.gaps).toEqual([{ ...gap, to: gap.from + 500 }]);
  });

  it('of any span shows the same open decisions, unfinished tasks and bus agents', async () => {
    const whole = await open(new Blob([recording]));
    const moments = recording
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => JSON.parse(line).at);

    const shown = ({ board }) => ({
      decisions: new Set(board.decisions.all().filter((row) => row.open)),
      tasks: new Set(
        board.tasks.all().flatMap(({ key, status }) => (isFinished(status) ? [] : key + status)),
      ),
      agents: new Set(
        board.agents.all().flatMap((row) => (row.directory ? row.key + row.presence : [])),
      ),
    });

    for (const start of new Set(moments.filter((at) => at >= from))) {
      const excerpt = await open(await exportRecording(whole, start, to));

      for (const at of [start, to]) {
        for (const player of [whole, excerpt]) await player.seek(at);
        expect(shown(excerpt), `from ${start}, at ${at}`).toEqual(shown(whole));
      }
    }
  });
});

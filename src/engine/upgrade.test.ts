import { readFileSync } from 'node:fs';
import { openDB } from 'idb';
import { describe, expect, it, onTestFinished } from 'vitest';
import { testConfig } from '../model/testing/harness.ts';
import { Engine } from './engine.ts';
import { ChunkStore } from './storage/chunks.ts';
import { OFFLINE } from './testing/deck.ts';
import { openTab } from './testing/rig.ts';

/** The IndexedDB of a Chromium profile in which the first release was used, and what it showed. */
const profile = JSON.parse(
  readFileSync(new URL('samples/profile-v1.json', import.meta.url), 'utf8'),
);

const DIGESTS = JSON.stringify(profile.chunks).match(/(?<="digest\\":\\")[\da-f]{32,}/g);
const REVEALING = [...profile.secrets, ...DIGESTS];

let profiles = 0;

async function openProfile() {
  const name = `profile-${++profiles}`;
  const chunks = new ChunkStore(name);
  await chunks.read('', () => null);

  const database = await openDB(name);
  for (const chunk of profile.chunks) await database.put('chunks', chunk);

  const config = testConfig({ ...profile.config, now: profile.at });
  const engine = new Engine(
    {
      config,
      baseUrl: 'http://console.test/',
      credentials: profile.credentials,
      retentionHours: 24,
    },
    { ...OFFLINE, chunks },
  );
  onTestFinished(() => engine.close());

  const states = () =>
    Object.fromEntries(engine.board.decisions.all().map((row) => [row.id, row.state]));
  await expect.poll(states, { timeout: 20_000 }).toEqual(profile.states);

  return { engine, stored: async () => JSON.stringify(await database.getAll('chunks')) };
}

const foundIn = (text) => REVEALING.filter((each) => text.includes(each));

describe('a browser profile of the first release', { timeout: 30_000 }, () => {
  it('opens whole, and keeps no password and no digest that could test a guess at one', async () => {
    expect(foundIn(JSON.stringify(profile.chunks))).toEqual(REVEALING);
    const { engine, stored } = await openProfile();

    expect(engine.status().storage).toMatchObject({ unreadable: 0, problem: null });
    expect(foundIn(JSON.stringify(engine.board.decisions.all()))).toEqual([]);
    await expect.poll(async () => foundIn(await stored())).toEqual([]);
  });

  it('gives a recording with neither, as does a recording that the release made', async () => {
    const { tab } = openTab((await openProfile()).engine);
    const entries = profile.chunks.flatMap(({ text }) => text.split('\n'));
    const span = { from: 0, to: profile.at, entries: entries.length, unreadable: 0 };
    const config = {
      graymatter: { profile: 'valkyrai' },
      swarmd: {},
      didactyl: {},
      guardrails: {},
    };
    const header = JSON.stringify({ format: 'swarmdeck-recording', version: 1, ...span, config });
    const old = new Blob([[header, ...entries].join('\n')]);

    for (const open of [() => tab.openJournal(), () => tab.openRecording(old)]) {
      expect(await open()).toMatchObject({ ok: true, span: { unreadable: 0 } });
      const recording = await (await tab.exportRecording(0, profile.at)).text();

      expect(recording).toContain('‹masked');
      expect(foundIn(recording)).toEqual([]);
    }
  });
});

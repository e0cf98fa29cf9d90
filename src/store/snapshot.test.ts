import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { credentialOf } from '../engine/testing/rig.ts';
import { blindSpotsOf } from '../model/link.ts';
import { aDecision, aLink } from '../model/testing/decisions.ts';
import { anAgent } from '../model/testing/fleet.ts';
import { testConfig } from '../model/testing/harness.ts';

const stored = new Map<string, string>();
const ADA = { config: testConfig(), credentials: { graymatter: credentialOf('ada') } };
const SCREEN = { links: [aLink()], decisions: [aDecision()] };

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal('localStorage', {
    getItem: (name) => stored.get(name) ?? null,
    setItem: (name, value) => stored.set(name, value),
    removeItem: (name) => stored.delete(name),
  });
});

afterEach(() => stored.clear());

/** A page that has just loaded, and has had no word from its engine. */
async function openPage(viewer = ADA) {
  vi.resetModules();

  const { setConnection } = await import('./connection.ts');
  const { mirrors } = await import('./mirror.ts');
  const snapshots = await import('./snapshot.ts');
  const snapshot = snapshots.takeSnapshot();

  setConnection({ config: viewer.config, engine: { watch() {}, unwatch() {} } });
  if (snapshot) snapshots.showSnapshot(snapshot, viewer);

  return {
    ...snapshots,
    rows: (name) => [...mirrors.live.tables[name].store.getState().rows.values()],

    show(tables) {
      for (const [name, put] of Object.entries(tables)) {
        mirrors.live.tables[name].hold();
        mirrors.live.tables[name].apply({ whole: true, put, removed: [] });
      }
    },
  };
}

async function leave(tables) {
  const page = await openPage();

  page.show(tables);
  page.shownWindows.set('{}', { held: 3, serial: 70 });
  page.storeSnapshot(ADA);
}

it('shows the last screen once, as a screen that is not known to be current', async () => {
  await leave(SCREEN);
  const page = await openPage();

  expect(page.rows('decisions')).toEqual(SCREEN.decisions);
  expect(page.rows('links').flatMap(blindSpotsOf)).toEqual([
    expect.stringMatching(/not connected/),
  ]);
  expect([...page.snapshotWindows]).toEqual([['{}', { held: 3 }]]);

  // Storing it again would make old rows look new.
  page.storeSnapshot(ADA);
  expect(stored.size).toBe(0);
});

it('lets go of what no view has asked for', async () => {
  await leave(SCREEN);
  const page = await openPage();

  vi.runAllTimers();
  expect([page.rows('decisions'), page.snapshotWindows.size]).toEqual([[], 0]);
});

it.each([
  ['to another person', { credentials: { graymatter: credentialOf('bob') } }, 0],
  ['to someone who is not signed in', { credentials: {} }, 0],
  ['under other settings', { config: testConfig({ readOnly: true }) }, 0],
  ['after a minute', {}, 60_001],
])('shows nothing, and keeps nothing, %s', async (_, change, laterMs) => {
  await leave(SCREEN);
  vi.setSystemTime(Date.now() + laterMs);
  const page = await openPage({ ...ADA, ...change });

  expect([page.rows('decisions'), page.snapshotWindows.size, stored.size]).toEqual([[], 0, 0]);
});

it('leaves out a long table, and holds no secret of the sign-in', async () => {
  await leave({ ...SCREEN, agents: Array.from({ length: 2001 }, (_, n) => anAgent(`a${n}`)) });
  expect([...stored.values()].join()).not.toContain(ADA.credentials.graymatter.secret);

  const page = await openPage();
  expect([page.rows('agents'), page.rows('decisions')]).toEqual([[], SCREEN.decisions]);
});

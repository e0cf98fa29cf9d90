import * as v from 'valibot';
import type { Patches, Setup } from '../engine/client.ts';
import type { ActivityWindow } from '../model/activity.ts';
import { TABLE_NAMES, type TableName } from '../model/board.ts';
import { CONNECTING } from '../model/link.ts';
import { applyUpdate, mirrors } from './mirror.ts';
import { readStored, writeStored } from './webStorage.ts';

/*
 * A page that is leaving stores what it shows. The next one shows that at once, while the engine
 * replays the journal. Any running tab removes it, so it outlives no erasing and no retention.
 */

const KEY = 'swarmdeck.snapshot';

/** Rows do not age in a snapshot, so it serves only a reload. */
const MAX_AGE_MS = 60_000;

/** A longer table is left out, since storing it would hold up leaving. */
const MAX_ROWS = 2000;

/** A view whose code has not loaded by then waits for the engine. */
const OFFERED_MS = 3000;

interface Screen {
  tables: Patches;
  windows: [query: string, window: ActivityWindow][];
}

/** The live windows on the feed that are on screen, by their query as JSON. */
export const shownWindows = new Map<string, ActivityWindow>();

/** The same, as the page before this one had them. */
export const snapshotWindows = new Map<string, ActivityWindow>();

/** Only the build that wrote a screen reads it, so it is trusted as the engine's messages are. */
const snapshotSchema = v.object({
  reader: v.string(),
  at: v.number(),
  screen: v.custom<Screen>(Boolean),
});

type Snapshot = v.InferOutput<typeof snapshotSchema>;

/** Whose screen it is. Their rows must not show to whoever opens the console next. */
export type Viewer = Pick<Setup, 'config' | 'credentials'>;

export function takeSnapshot(): Snapshot | null {
  const snapshot = readStored('localStorage', KEY, snapshotSchema);

  removeSnapshot();
  return snapshot;
}

export function removeSnapshot(): void {
  writeStored('localStorage', KEY, null);
}

export function showSnapshot({ reader, at, screen }: Snapshot, viewer: Viewer): void {
  if (reader !== readerOf(viewer) || Math.abs(Date.now() - at) > MAX_AGE_MS) return;

  for (const name of TABLE_NAMES) {
    if (screen.tables[name]) setTimeout(mirrors.live.tables[name].hold());
  }

  applyUpdate('live', { tables: screen.tables, windows: new Map() });

  // A serial means nothing to another engine.
  for (const [query, { serial, ...window }] of screen.windows) snapshotWindows.set(query, window);
  setTimeout(() => snapshotWindows.clear(), OFFERED_MS);
}

export function storeSnapshot(viewer: Viewer): void {
  const tables: Patches = {};
  for (const name of TABLE_NAMES) addTable(tables, name);

  // Until a source has started, what is on show may itself be a snapshot.
  if (!tables.links?.put.some(({ state }) => state !== 'connecting')) return;

  // So that nothing reads as live or can be approved, and each count is a lower bound.
  tables.links.put = tables.links.put.map(({ relays, records, ...link }) => {
    return { ...link, ...CONNECTING };
  });

  const screen: Screen = { tables, windows: [...shownWindows] };
  writeStored('localStorage', KEY, {
    version: 1,
    reader: readerOf(viewer),
    at: Date.now(),
    screen,
  });
}

function addTable<Name extends TableName>(tables: Patches<Name>, name: Name): void {
  const { rows, loaded } = mirrors.live.tables[name].store.getState();

  if (loaded && rows.size <= MAX_ROWS)
    tables[name] = { whole: true, put: [...rows.values()], removed: [] };
}

/** This file's address changes with every build. */
function readerOf({ config, credentials }: Viewer): string {
  const people = Object.values(credentials).map(({ identity }) => identity.username);
  return JSON.stringify([import.meta.url, config, people]);
}

import { readdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Api } from '../api.ts';
import type { ServerOptions } from '../types.ts';
import { runningSender } from './handOver.ts';
import { Inbox } from './inbox.ts';
import { keepOnlyGaps, Outbox, serverKey } from './outbox.ts';
import { readState, saveState } from './state.ts';

/** A session that was killed, or that ended while its server was away, leaves its folder behind. */
const KEEP_EVENTS_MS = 3 * 24 * 3_600_000;

/** A gap waits for as long as its server is away, which may be for ever. */
const MAX_LEFT_FOLDERS = 1000;

/** Sends what sessions with no sender have left behind, and clears out their old folders. */
export async function tidyOtherSessions(own: string, server: ServerOptions): Promise<void> {
  const newestFirst = readdirSync(dirname(own))
    .filter((name) => name.startsWith('session-'))
    .map((name) => join(dirname(own), name))
    .map((folder) => ({ folder, at: changedAt(folder) }))
    .sort((one, other) => other.at - one.at);

  for (const [index, { folder }] of newestFirst.entries()) {
    if (folder === own || runningSender(folder) !== undefined) continue;

    // Another sender may be tidying the same folder.
    await tidy(folder, server, index >= MAX_LEFT_FOLDERS).catch(() => {});
  }
}

async function tidy(folder: string, server: ServerOptions, isPastLimit: boolean): Promise<void> {
  markLostInputs(folder);
  await sendLeftEvents(folder, server).catch(() => {});

  if (isPastLimit) {
    rmSync(folder, { recursive: true });
  } else if (Date.now() - changedAt(folder) > KEEP_EVENTS_MS) {
    keepOnlyGaps(folder);
    removeIfEmpty(folder);
  }
}

/** A sender that was killed has left the tickets of the inputs that it held. */
function markLostInputs(folder: string): void {
  const state = readState(folder);
  if (state.blankGap === undefined) return;

  state.lost.push(...[...new Inbox(folder).take()].filter((each) => typeof each === 'string'));
  if (state.lost.length === 0) return;

  new Outbox(folder, state.blankGap.server).addGap(state);
  saveState(folder, state);
}

async function sendLeftEvents(folder: string, server: ServerOptions): Promise<void> {
  const outbox = new Outbox(folder, serverKey(server));
  if (outbox.isEmpty()) return;

  const api = await Api.open(server);
  while (!outbox.isEmpty()) await outbox.sendNext(api);

  removeIfEmpty(folder);
}

function changedAt(folder: string): number {
  return statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
}

export function removeIfEmpty(folder: string): void {
  if (readdirSync(folder).length === 0) rmdirSync(folder);
}

import { onTestFinished, vi } from 'vitest';
import { startRelay } from '../../../../mock-server/nostr/index.ts';
import { runSource } from '../../../model/testing/harness.ts';
import { didactyl } from '../index.ts';
import { T0 } from './notes.ts';

export const until = (condition: () => unknown) =>
  vi.waitUntil(condition, { timeout: 30_000, interval: 5 });

export async function relayWith(events = [], faults = {}) {
  const relay = await startRelay({ faults });
  onTestFinished(() => relay.stop());

  for (const event of events) relay.add(event);
  return relay;
}

/** The source on real sockets, with its clock held an hour after `T0`. */
export function watch(relays, { settings = {}, restore = [] } = {}) {
  const now = (T0 + 3600) * 1000;
  const config = { now, didactyl: { relays: relays.map(({ url }) => url), ...settings } };

  const run = runSource(didactyl, { config, restore, now: () => now });
  onTestFinished(() => run.connection.close());

  return {
    ...run,
    note: ({ id }) => run.look().notes.get(`didactyl:${id}`),
    thread: ({ id }) => run.look().threads.get(`didactyl:${id}`),
    publish: (signed) => run.connection.act({ type: 'publish-note', signed }),
    caughtUp: () =>
      until(() => run.status.relays.every((relay) => relay.state === 'live' && !relay.catchingUp)),
  };
}

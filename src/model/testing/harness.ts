import * as v from 'valibot';
import { WebSocket } from 'ws';
import { type ConfigFile, configSchema } from '../../sources/config.ts';
import type { Activity } from '../activity.ts';
import { type Board, createTables } from '../board.ts';
import { CONNECTING, type Gap, type LinkStatus } from '../link.ts';
import type { Credential, Network, Source, SourceHost } from '../source.ts';

export const testConfig = (file: ConfigFile = {}) => v.parse(configSchema, file);

/** A board that keeps its activity in a plain map. */
export function testBoard() {
  const events = new Map<string, Activity>();
  const evictions: { what: string; count: number }[] = [];

  const board: Board = {
    ...createTables(),
    activity: { add: (event) => events.has(event.key) || events.set(event.key, event) },
    evicted: (_source, what, count) => evictions.push({ what, count }),
  };

  return { ...board, events, evictions };
}

export function testNetwork(file: ConfigFile, baseUrl = 'http://127.0.0.1:1/'): Network {
  return {
    config: testConfig(file),
    baseUrl,
    fetch: (url, init) => fetch(url, init),
    openSocket: (url, protocols) => new WebSocket(url, protocols),
  };
}

interface RunOptions {
  config: ConfigFile;
  network?: Partial<Network>;
  credential?: Credential | null;
  now?: () => number;
  attended?: () => boolean;
  /** The `journal` of an earlier run, to restore first. */
  restore?: { input: unknown; at: number }[];
}

/** Connects a source to real sockets, as the engine would, and exposes all that it reports. */
export function runSource(source: Source, options: RunOptions) {
  const { credential = null, now = Date.now, attended = () => false, restore = [] } = options;
  const network = { ...testNetwork(options.config), ...options.network };
  const board = testBoard();
  const open = source.open(network.config, board);

  const status: LinkStatus = { ...CONNECTING };
  const refusals: string[] = [];
  const gaps: Gap[] = [];
  const journal = [...restore];

  for (const { input, at } of restore) {
    if (!open.replay(input, at)) throw new Error(`Unreadable input: ${JSON.stringify(input)}`);
  }

  const host: SourceHost = {
    ...network,
    credential,
    now,
    attended,
    restoredUntil: restore.at(-1)?.at ?? null,
    report: (change) => Object.assign(status, change),
    heard: () => {},
    refuse: (reason) => refusals.push(reason),
    gap: (gap) => gaps.push(gap),
  };

  const connection = open.connect(host, (input, at) => {
    journal.push({ input: JSON.parse(JSON.stringify(input)), at });
  });

  /** The board as of now. */
  function look() {
    open.publish(now());
    return board;
  }

  return { connection, open, look, status, refusals, gaps, journal };
}

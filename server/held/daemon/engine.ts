import * as v from 'valibot';
import { Engine } from '../../../src/engine/engine.ts';
import { type ChunkDraft, ChunkStore } from '../../../src/engine/storage/chunks.ts';
import { defineSource, type Network } from '../../../src/model/source.ts';
import { configSchema } from '../../../src/sources/config.ts';
import { swarmd } from '../../../src/sources/swarmd/config.ts';
import { type Input, inputSchema } from '../../../src/sources/swarmd/inputs.ts';
import { DaemonConnection } from '../../../src/sources/swarmd/link/connection.ts';
import { DaemonReducer } from '../../../src/sources/swarmd/reduce/reducer.ts';
import { urlBelow } from '../../address.ts';
import type { Daemon } from '../../daemon.ts';

/** Stands for the daemon's address, which can change with each call. */
const PLACEHOLDER_URL = 'http://daemon.invalid/';

export function daemonNetwork(daemon: Daemon, now: number | undefined): Network {
  return {
    // A read-only console never counts as watching, so no terminal prompt is held for the server.
    config: v.parse(configSchema, { swarmd: { rest: PLACEHOLDER_URL }, readOnly: true, now }),
    baseUrl: PLACEHOLDER_URL,

    async fetch(address, init) {
      const { pathname, search } = new URL(address);
      const { url, token } = await daemon.locate();
      const headers = new Headers(init?.headers);

      if (token) headers.set('authorization', `Bearer ${token}`);
      return fetch(urlBelow(url, pathname) + search, { ...init, headers, redirect: 'error' });
    },

    openSocket() {
      throw new Error('The daemon has no sockets.');
    },
  };
}

/** Runs the page's daemon source in the server, for its requests alone. */
export function startDaemonEngine(
  { config, baseUrl, fetch, openSocket }: Network,
  onReducer: (reducer: DaemonReducer) => void,
): Engine {
  const source = defineSource<Input, DaemonReducer>({
    inputSchema,
    connect: (context) => new DaemonConnection(context),

    createReducer(_config, board) {
      const reducer = new DaemonReducer({ ...board, activity: { add: () => {} } });

      reducer.showsTasks = false;
      onReducer(reducer);

      return reducer;
    },
  });

  return new Engine(
    { config, baseUrl, credentials: {}, retentionHours: 0 },
    {
      sources: [{ ...swarmd, id: 'swarmd', load: async () => source }],
      chunks: new NoJournal(),
      fetch,
      openSocket,
    },
  );
}

/** The daemon replays its events, and the database has the requests. */
class NoJournal extends ChunkStore {
  #lastId = 0;

  override async read(): Promise<{ chunks: never[]; unknownFormat: number }> {
    return { chunks: [], unknownFormat: 0 };
  }

  override async write(drafts: ChunkDraft[]): Promise<number[]> {
    return drafts.map(({ id }) => id ?? ++this.#lastId);
  }

  override async merge(): Promise<null> {
    return null;
  }

  override async removeJournals(): Promise<void> {}
}

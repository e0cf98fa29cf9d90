import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { Update } from '../../src/decisions/api.ts';
import { type RecordSource, sourceOf } from '../../src/decisions/decision.ts';
import type { RequestRecord } from '../../src/decisions/record.ts';
import { SECURITY_HEADERS } from '../access/headers.ts';
import type { Reader } from './backend.ts';
import type { RequestStore } from './store.ts';

/** Enough to fill the history beside the queue. A page asks for older ones as it needs them. */
const RECENT = 30;

const KEEP_ALIVE_MS = 5000;

/** A page that was refused something connects again after this, since a bus may have been down. */
const ASK_AGAIN_MS = 15_000;

export interface UpdateStream {
  store: RequestStore;
  source: RecordSource;
  /** The newest version that the page holds, or 0. It is told what was erased after that. */
  since: number;
  readerOf(record: RequestRecord): Promise<Reader>;
  /** Names the page's settings and build. The stream ends when it changes. */
  settings(): string;
}

/** Sends the requests that are in play and the newest others, and then each change, until it is cut. */
export async function streamUpdates(response: ServerResponse, stream: UpdateStream): Promise<void> {
  const { store, source, readerOf } = stream;
  const closed = new AbortController();
  const settings = stream.settings();
  let withheld: string | null = null;
  let withheldAt = Number.POSITIVE_INFINITY;
  let wake = (): void => {};

  async function send(update: Update): Promise<void> {
    if (response.write(`data: ${JSON.stringify(update)}\n\n`)) return;
    await once(response, 'drain', { signal: closed.signal });
  }

  async function offer(record: RequestRecord): Promise<void> {
    const reader = await readerOf(record);
    if (await reader.mayRead(record)) return send({ type: 'record', record, at: store.deps.now() });

    withheld ??= reader.withheld;
    if (withheld !== null) withheldAt = Math.min(withheldAt, performance.now());
  }

  const unsubscribe = store.onChange(() => wake());
  const keepAlive = setInterval(() => {
    const isOutdated =
      stream.settings() !== settings || performance.now() > withheldAt + ASK_AGAIN_MS;

    if (isOutdated) response.destroy();
    else response.write(':\n\n');
  }, KEEP_ALIVE_MS);

  response.once('close', () => {
    closed.abort();
    wake();
  });

  response.writeHead(200, {
    ...SECURITY_HEADERS,
    'content-type': 'text/event-stream',
    'cache-control': 'no-store',
    'x-accel-buffering': 'no',
  });

  try {
    await send({ type: 'hello', settings });

    let version = await store.newestVersion();
    for await (const record of erasedSince(stream)) await offer(record);
    for await (const record of store.changedAfter(source, 0, { activeOnly: true }))
      await offer(record);
    for await (const record of recent(store, source)) await offer(record);

    for (let told: string | null | undefined; !closed.signal.aborted; ) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });

      for await (const record of store.changedAfter(source, version)) {
        version = record.version;
        await offer(record);
      }

      if (told !== withheld) await send({ type: 'current', withheld });
      told = withheld;

      await woken;
    }
  } catch {
    // The page left, or the database is closing. Either way the page connects again.
  } finally {
    unsubscribe();
    clearInterval(keepAlive);
    response.destroy();
  }
}

async function* recent(store: RequestStore, source: RecordSource): AsyncGenerator<RequestRecord> {
  let count = 0;

  for await (const { record } of store.history({ closedOnly: true })) {
    if (sourceOf(record) === source) yield record;
    if (++count === RECENT) return;
  }
}

async function* erasedSince({ store, source, since }: UpdateStream): AsyncGenerator<RequestRecord> {
  if (since === 0) return;

  for await (const record of store.changedAfter(source, since)) {
    if (record.erased) yield record;
  }
}

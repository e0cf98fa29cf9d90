import { Socket } from 'node:net';
import type { PostgresPool, PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { ApiError } from '../apiError.ts';

const CONNECT_WITHIN_MS = 15_000;

/** A connection that is silent for this long has been lost with no word, as in a failover. */
const SILENCE_MS = 60_000;

/** Our queries are short, and compiling one or starting workers for it takes longer than running it. */
const PLAIN_PLANS = 'set jit = off; set max_parallel_workers_per_gather = 0';

const UNREACHABLE = 'the database cannot be reached';

/** By the start of the SQLSTATE. Any other refusal of a statement is our own fault. */
const REASONS = {
  '08': UNREACHABLE,
  '25006': 'the database is read-only',
  '25P03': UNREACHABLE,
  '53100': "the database's disk is full",
  '53': 'the database is overloaded',
  '55P03': 'another program has locked the database',
  '57': UNREACHABLE,
  '58': 'the database cannot use its disk',
};

export class StorageFault extends ApiError {
  readonly reason: string;

  constructor(reason: string, cause: unknown) {
    super(503, `Try again shortly: ${reason}.`);
    this.reason = reason;
    this.cause = cause;
  }
}

export function connectionSettings(url: string): pg.ClientConfig {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);

  return {
    connectionString: url,
    fallback_application_name: 'swarmdeck',
    connectionTimeoutMillis: CONNECT_WITHIN_MS,
    types,

    stream() {
      const socket = new Socket();
      return socket.setTimeout(SILENCE_MS, () => socket.destroy());
    },
  };
}

/** Connections that take what SQLite takes, and fail with a `StorageFault` where that is the cause. */
export function createPool(url: string, size: number): PostgresPool {
  const pool = new pg.Pool({
    ...connectionSettings(url),
    max: size,
    onConnect: (client) => client.query(PLAIN_PLANS),
  });

  // A lost connection fails its query too, and the pool replaces it.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));

  return {
    end: () => pool.end(),

    async connect() {
      const client = await pool.connect().catch((error: unknown) => {
        throw new StorageFault(UNREACHABLE, error);
      });

      const query = (text: string, values: readonly unknown[]): Promise<unknown> =>
        client.query(text, values.map(storable)).catch(rethrow);

      // Kysely's type also has a form for cursors, which we never use.
      return { query: query as PostgresPoolClient['query'], release: () => client.release() };
    },
  };
}

/** PostgreSQL refuses a NUL in text, and a fraction in a column of milliseconds. */
function storable(value: unknown): unknown {
  if (typeof value === 'string') return value.replaceAll('\0', '\uFFFD');
  return typeof value === 'number' ? Math.round(value) : value;
}

function rethrow(error: unknown): never {
  if (!(error instanceof pg.DatabaseError)) throw new StorageFault(UNREACHABLE, error);

  const [, reason] =
    Object.entries(REASONS)
      .filter(([start]) => error.code?.startsWith(start))
      .sort(([first], [second]) => second.length - first.length)[0] ?? [];

  // The error's other fields quote the row, which has no place in a log.
  throw reason ? new StorageFault(reason, error) : new Error(`PostgreSQL: ${error.message}`);
}

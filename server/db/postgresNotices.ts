import pg from 'pg';
import { connectionSettings } from './postgresPool.ts';

const CHANNEL = 'swarmdeck';

/** Readers look this often whatever they were told, so a lost notice costs no more than this. */
const LOOK_EVERY_MS = 1000;

/** Wakes other processes' readers through LISTEN and NOTIFY. A notice holds only tables' names. */
export class Notices {
  readonly #url: string;
  readonly #unsent = new Set<string>();
  #client: pg.Client | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isBusy = false;

  constructor(url: string) {
    this.#url = url;
  }

  listen(onChange: (tables?: string[]) => void): void {
    const check = (): void => {
      // A query now and then also shows that the connection still stands.
      if (!this.#isBusy)
        this.#waitFor(this.#client?.query(`listen ${CHANNEL}`) ?? this.#connect(onChange));
    };

    check();

    this.#timer = setInterval(() => {
      check();
      onChange();
    }, LOOK_EVERY_MS).unref();
  }

  /** Whatever is changed while one notice is on its way shares the next. */
  send(tables: Iterable<string>): void {
    for (const table of tables) this.#unsent.add(table);
    if (this.#isBusy || this.#unsent.size === 0 || !this.#client) return;

    const names = [...this.#unsent].join(' ');
    this.#unsent.clear();
    this.#waitFor(this.#client.query('select pg_notify($1, $2)', [CHANNEL, names]));
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#client?.end();
  }

  /** A client takes one query at a time. */
  #waitFor(query: Promise<unknown>): void {
    this.#isBusy = true;

    query
      .catch(() => {})
      .finally(() => {
        this.#isBusy = false;
        this.send([]);
      });
  }

  async #connect(onChange: (tables: string[]) => void): Promise<void> {
    const client = new pg.Client(connectionSettings(this.#url));
    this.#client = client;

    client.on('error', () => void client.end());
    client.on('end', () => {
      if (this.#client === client) this.#client = undefined;
    });

    await client.connect();

    const { rows } = await client.query<{ pid: number }>('select pg_backend_pid() as pid');

    client.on('notification', ({ processId, payload = '' }) => {
      if (processId !== rows[0]?.pid) onChange(payload.split(' '));
    });

    await client.query(`listen ${CHANNEL}`);
  }
}

import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { launch, scratchHome } from '../../e2e/support/command.ts';
import type { Database } from '../../server/db/database.ts';
import { openDatabase } from '../../server/db/storage.ts';
import { databaseAt, startPostgres } from '../../server/testing/postgres.ts';

/** The built server on its own bus, with one agent token. */
export interface Deck {
  url: string;
  /** The address with the access key. */
  link: string;
  token: string;
  pid: number;
  asOwner(route: string, body?: object): Promise<unknown>;
  asAgent(route: string, body?: object): Promise<unknown>;
  /** Opens its database from this process. */
  open(): Promise<Database>;
}

/** The default would not keep a million events. */
const RETENTION = { maxBytes: 8 * 2 ** 30 };

/** PostgreSQL runs with its own defaults, so each commit is synced there as it is in SQLite. */
export async function withDeck<Result>(
  onPostgres: boolean,
  use: (deck: Deck) => Promise<Result>,
): Promise<Result> {
  const home = await scratchHome();
  const postgres = onPostgres ? await startPostgres() : undefined;
  const place = {
    dataDir: join(home.path, 'data'),
    database: postgres && (await databaseAt(postgres.url, 'bench')),
  };

  const config = join(home.path, 'config.json');
  await writeFile(config, JSON.stringify({ port: 0, bus: true, retention: RETENTION, ...place }));

  const env = { ...home.env, SWARMDECK_SECRET: randomUUID() };
  const server = launch(['--config', config], { ...home, env });

  try {
    const link = await server.ready();
    const { origin, searchParams } = new URL(link);
    const url = `${origin}/`;

    function asOwner(route: string, body?: object): Promise<unknown> {
      const address = new URL(route, url);
      address.searchParams.set('key', searchParams.get('key') ?? '');

      return call(address, body);
    }

    const made = await asOwner('v1/agent-tokens', { name: 'bench' });
    const { token } = v.parse(v.object({ token: v.string() }), made);

    return await use({
      ...{ url, link, token, asOwner },
      pid: server.pid ?? 0,
      asAgent: (route, body) =>
        call(new URL(route, url), body, { authorization: `Bearer ${token}` }),
      open: () => openDatabase(place),
    });
  } finally {
    await server.close();
    await postgres?.close();
    await home.close();
  }
}

export async function call(address: URL, body?: object, headers = {}): Promise<unknown> {
  const response = await fetch(address, {
    headers,
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
  const text = await response.text();

  assert.ok(response.ok, `${address.pathname} answered ${response.status}: ${text}`);
  return JSON.parse(text);
}

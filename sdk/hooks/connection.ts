import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { fields } from '../../src/protocol/json.ts';
import { SwarmdeckError } from '../error.ts';
import type { ServerOptions } from '../types.ts';
import { hooksFolder, TOOLS, writeWhole } from './handOver.ts';

const settingsFileSchema = v.object({
  tool: v.picklist(TOOLS),
  path: v.string(),
  /**
   * Only where taking our hooks out does not give back the same bytes: the text that it gives, and
   * the text that was there, which is null if there was no file.
   */
  restore: v.optional(v.object({ bare: v.string(), original: v.nullable(v.string()) })),
});

const connectionSchema = v.object({
  /** A team's server, or the data folder of a local one. */
  server: v.partial(v.object({ url: v.string(), token: v.string(), dataDir: v.string() })),
  files: v.array(settingsFileSchema),
});

/** What `swarmdeck connect` remembers. Only its owner can read the file. */
export type Connection = v.InferOutput<typeof connectionSchema>;

function connectionFile(home: string): string {
  return join(hooksFolder(home), 'connection.json');
}

export function readConnection(home: string): Connection {
  try {
    return v.parse(connectionSchema, JSON.parse(readFileSync(connectionFile(home), 'utf8')));
  } catch (error) {
    if (fields(error).code === 'ENOENT') return { server: {}, files: [] };

    // The parser's own message would quote the token.
    const message = `${connectionFile(home)} cannot be read. Delete it, and connect again.`;
    throw new SwarmdeckError('bad-token', message);
  }
}

/** The token is forgotten with the last settings file that used it. */
export function saveConnection(home: string, connection: Connection): void {
  const file = connectionFile(home);

  if (connection.files.length === 0) {
    rmSync(file, { force: true });
    return;
  }

  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeWhole(file, `${JSON.stringify(connection, null, 2)}\n`);
}

/** The environment wins, and never gets the remembered token for an address of its own. */
export function serverFor(
  { server }: Connection,
  env: NonNullable<ServerOptions['env']>,
): ServerOptions {
  const isNamed = Boolean(env.SWARMDECK_URL?.trim());
  return isNamed ? { env, dataDir: server.dataDir } : { env, ...server };
}

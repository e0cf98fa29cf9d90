import { randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import * as v from 'valibot';
import {
  LOCAL_SERVERS_FOLDER,
  localServerSchema,
  proofOfToken,
  signingKeyOf,
} from '../src/protocol/agentToken.ts';
import { fields } from '../src/protocol/json.ts';
import { expandHome } from '../src/protocol/paths.ts';
import { SwarmdeckError } from './error.ts';
import type { ServerOptions } from './types.ts';

export interface Server {
  /** Ends with a slash. */
  url: string;
  token: string;
  /** The key that signs its receipts, from the token. */
  publicKey: string;
}

const PROOF_WITHIN_MS = 5000;

/**
 * The server that the options name, or else the local one. A local server's port may have passed
 * to another program, so it has to prove itself each time. `preferred` chooses among several.
 */
export async function findServer(options: ServerOptions, preferred?: string): Promise<Server> {
  const { env = process.env } = options;
  const givenUrl = (options.url ?? env.SWARMDECK_URL)?.trim();
  const token = (options.token ?? env.SWARMDECK_TOKEN)?.trim();
  const url = givenUrl ? baseUrl(givenUrl) : undefined;

  if (url && token) return withKey(url, token);

  const home = env.HOME || homedir();
  const dataDir = resolve(expandHome(options.dataDir ?? '~/.swarmdeck', home));
  const running = await runningServers(dataDir);
  const named = running.find(
    (server) => server.url === (url?.replace('//localhost:', '//127.0.0.1:') ?? preferred),
  );
  const local = named ?? (url === undefined && running.length === 1 ? running[0] : undefined);

  if (local) return withKey(local.url, token || local.token);
  throw new SwarmdeckError('unreachable', whyNoneFits(url, dataDir, running));
}

function whyNoneFits(url: string | undefined, dataDir: string, running: { url: string }[]): string {
  if (url !== undefined) {
    return `No local server is running at ${url}, and SWARMDECK_TOKEN is not set. Make a token with: swarmdeck agents add <name>`;
  }

  if (running.length === 0) {
    return `No Swarmdeck server is running with the data folder ${dataDir}. Start one, or set SWARMDECK_URL and SWARMDECK_TOKEN.`;
  }

  const list = running.map((server) => `\n  ${server.url}`).sort();
  return `Several Swarmdeck servers are running. Set SWARMDECK_URL to one of them:${list.join('')}`;
}

/** People paste the link that the server printed, so its access key is dropped. */
function baseUrl(given: string): string {
  const url = URL.parse(given);

  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new SwarmdeckError('unreachable', 'SWARMDECK_URL must start with http:// or https://.');
  }

  return url.origin + url.pathname.replace(/\/?$/, '/');
}

function withKey(url: string, token: string): Server {
  const publicKey = signingKeyOf(token);
  if (publicKey !== undefined) return { url, token, publicKey };

  throw new SwarmdeckError(
    'bad-token',
    'SWARMDECK_TOKEN is not a whole agent token. Make one with: swarmdeck agents add <name>',
  );
}

async function runningServers(dataDir: string): Promise<{ url: string; token: string }[]> {
  const folder = join(dataDir, LOCAL_SERVERS_FOLDER);
  const names = await readdir(folder).catch(() => []);
  const servers = await Promise.all(names.map((name) => provenServer(join(folder, name))));

  return servers.filter((server) => server !== undefined);
}

async function provenServer(file: string): Promise<{ url: string; token: string } | undefined> {
  try {
    const server = v.parse(localServerSchema, await readFile(file, 'utf8'));
    const nonce = randomUUID();

    const response = await fetch(`${server.url}v1/local-proof?nonce=${nonce}`, {
      redirect: 'error',
      signal: AbortSignal.timeout(PROOF_WITHIN_MS),
    });

    const { proof } = fields(await response.json());
    return proof === proofOfToken(server.token, nonce) ? server : undefined;
  } catch {
    // The file was left by a server that was killed.
    return undefined;
  }
}

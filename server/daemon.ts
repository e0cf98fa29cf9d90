import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { HttpUrl } from '../src/sources/kit/settings.ts';
import { isLoopback, urlBelow } from './address.ts';
import { type Environment, homeOf } from './environment.ts';

export interface Daemon {
  /** Asked for each request: a restarted daemon may have a new port, and a new token. */
  locate(): Promise<{ url: string; token: string | undefined }>;
}

const HEALTH_TIMEOUT_MS = 3000;

const DaemonFile = v.pipe(v.string(), v.parseJson(), v.object({ url: HttpUrl }));
const Health = v.object({ ok: v.literal(true), version: v.string() });

/** The daemon at an address that the user gave. */
export function daemonAt(url: string, env: Environment): Daemon {
  return { locate: async () => ({ url, token: await tokenFor(url, env) }) };
}

/** The user's own daemon, if one is running. A killed daemon leaves its file, so it must answer. */
export async function discoverDaemon(
  env: Environment,
): Promise<{ daemon: Daemon; url: string; version: string } | undefined> {
  if (v.is(HttpUrl, env.SWARM_URL)) {
    const url = env.SWARM_URL;
    const version = await versionAt(url);
    if (version) return { daemon: daemonAt(url, env), url, version };
  }

  const url = await announcedUrl(env);
  const version = url && (await versionAt(url));
  if (!url || !version) return undefined;

  let lastUrl = url;

  const locate: Daemon['locate'] = async () => {
    lastUrl = (await announcedUrl(env)) ?? lastUrl;
    return daemonAt(lastUrl, env).locate();
  };

  return { daemon: { locate }, url, version };
}

async function announcedUrl(env: Environment): Promise<string | undefined> {
  const announcement = v.safeParse(DaemonFile, await readDaemonFile('daemon.json', env));
  return announcement.success ? announcement.output.url : undefined;
}

async function versionAt(url: string): Promise<string | undefined> {
  try {
    const signal = AbortSignal.timeout(HEALTH_TIMEOUT_MS);
    const response = await fetch(urlBelow(url, '/v1/health'), { signal, redirect: 'error' });
    return v.parse(Health, await response.json()).version;
  } catch {
    return undefined;
  }
}

async function tokenFor(url: string, env: Environment): Promise<string | undefined> {
  if (env.SWARMDECK_SWARMD_TOKEN) return env.SWARMDECK_SWARMD_TOKEN.trim();

  // The token file is for the daemon on this machine, so it is never sent to another.
  if (!isLoopback(new URL(url).hostname)) return undefined;

  return (await readDaemonFile('token', env))?.trim();
}

function readDaemonFile(name: string, env: Environment): Promise<string | undefined> {
  const daemonHome = env.SWARM_HOME || join(homeOf(env), '.swarm');
  return readFile(join(daemonHome, name), 'utf8').catch(() => undefined);
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ROOT } from '../../scripts/lib/run.js';
import type { TestServerOptions } from '../../server/testing/startServer.ts';
import { test as base, expect } from '../support/index.ts';

export const SWARMDECK = join(ROOT, 'lib/swarmdeck.js');

/** A program that asks, as a process of its own. */
export function startAsker([program, ...args]: string[], options: { cwd: string; env: object }) {
  const child = spawn(program, args, options);
  const output = { stdout: '', stderr: '' };

  for (const name of ['stdout', 'stderr'] as const) {
    child[name].on('data', (chunk) => {
      output[name] += chunk;
    });
  }

  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));

  async function printed(name: 'stdout' | 'stderr', pattern: RegExp) {
    await expect.poll(() => output[name], { intervals: [50], timeout: 60_000 }).toMatch(pattern);
    return pattern.exec(output[name]);
  }

  function stop(signal: NodeJS.Signals) {
    child.kill(signal);
    return ended;
  }

  return {
    pid: child.pid,
    ended,
    printed,
    stop,
    close: () => stop('SIGKILL'),
    /** The id in the link that it prints. */
    id: async () => (await printed('stderr', /\/decisions\/(\S+)\n/))[1],
  };
}

/** Reads and answers requests as the holder of the key in `url`. */
export function ownerAt(url: string) {
  async function call(route: string, body?: object) {
    const address = new URL(route + new URL(url).search, url);
    const response = await fetch(address, body && { method: 'POST', body: JSON.stringify(body) });

    return { status: response.status, ...(await response.json()) };
  }

  const read = (id: string) => call(`v1/requests/${id}`);

  async function vote(id: string, ballot = {}) {
    const { revision } = await read(id);
    return call(`v1/requests/${id}/votes`, { choice: 'approve', revision, ...ballot });
  }

  return { call, read, vote };
}

export const test = base.extend({
  /** A console, and a way to run programs as its user, with `swarmdeck` on their PATH. */
  startDeck: ({ keep, serve }, use) =>
    use(async (settings: TestServerOptions = {}) => {
      const deck = await serve({ bus: true, ...settings });
      const bin = join(deck.home, 'bin');
      const PATH = [bin, dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);

      mkdirSync(bin);
      writeFileSync(join(bin, 'swarmdeck'), `#!/bin/sh\nexec node '${SWARMDECK}' "$@"\n`, {
        mode: 0o755,
      });

      const run = (command: string[], env = {}) =>
        keep(startAsker(command, { cwd: deck.home, env: { PATH, HOME: deck.home, ...env } }));

      async function remoteEnv(name: string) {
        const adding = await run(['swarmdeck', 'agents', 'add', name, '--json']);
        const { token } = JSON.parse((await adding.ended).stdout);

        return { SWARMDECK_URL: deck.localUrl, SWARMDECK_TOKEN: token };
      }

      return {
        ...deck,
        ...ownerAt(deck.url),
        run,
        remoteEnv,
        ask: (args: string[], env = {}) => run(['swarmdeck', 'ask', ...args], env),
      };
    }),
});

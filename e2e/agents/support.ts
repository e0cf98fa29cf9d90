import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { TestServerOptions } from '../../server/testing/startServer.ts';
import { ownerAt } from '../support/api.ts';
import { SWARMDECK, startProgram } from '../support/command.ts';
import { test as base } from '../support/index.ts';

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
        keep(startProgram(command, { cwd: deck.home, env: { PATH, HOME: deck.home, ...env } }));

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

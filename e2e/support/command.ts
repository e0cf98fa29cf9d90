import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const BUILT_COMMAND = fileURLToPath(new URL('../../lib/swarmdeck.js', import.meta.url));

/** A folder to work in and to call home, so that a command finds nothing of the user's. */
export async function scratchHome() {
  const path = await mkdtemp(join(tmpdir(), 'swarmdeck-home-'));
  const env = { PATH: process.env.PATH, HOME: path, SWARM_HOME: join(path, '.swarm') };

  return { path, cwd: path, env, close: () => rm(path, { recursive: true, force: true }) };
}

/** Runs the command as a process of its own. */
export function launch(args: string[], { cwd, env }: SpawnOptions, program = BUILT_COMMAND) {
  const child = spawn(process.execPath, [program, ...args], { cwd, env });
  const output = { stdout: '', stderr: '' };

  for (const name of ['stdout', 'stderr'] as const) {
    child[name].on('data', (chunk) => {
      output[name] += chunk;
    });
  }

  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));

  function stop(signal: NodeJS.Signals) {
    child.kill(signal);
    return ended;
  }

  /** The address that it prints when it is ready. */
  async function ready() {
    for (;;) {
      const url = /^Swarmdeck ready at (\S+)\n/m.exec(output.stdout)?.[1];
      if (url) return url;

      const next = await Promise.race([once(child.stdout, 'data'), ended]);
      if ('status' in next) throw new Error(`It ended before it was ready:\n${output.stderr}`);
    }
  }

  return { pid: child.pid, ended, ready, stop, close: () => stop('SIGKILL') };
}

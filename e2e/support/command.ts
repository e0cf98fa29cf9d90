import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const SWARMDECK = fileURLToPath(new URL('../../lib/swarmdeck.js', import.meta.url));

/** A folder to work in and to call home, so that a command finds nothing of the user's. */
export async function scratchHome() {
  const path = await mkdtemp(join(tmpdir(), 'swarmdeck-home-'));
  const env = { PATH: process.env.PATH, HOME: path, SWARM_HOME: join(path, '.swarm') };

  return { path, cwd: path, env, close: () => rm(path, { recursive: true, force: true }) };
}

/** Runs the built command, or another script, under this Node. */
export function launch(args: string[], { cwd, env }: SpawnOptions, script = SWARMDECK) {
  return startProgram([process.execPath, script, ...args], { cwd, env });
}

/** Runs a program as a process of its own, and collects what it prints. */
export function startProgram([program = '', ...args]: string[], options: SpawnOptions) {
  const child = spawn(program, args, { ...options, stdio: 'pipe' });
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

  /** Waits until it has printed a match, and gives the pattern's first group. */
  async function printed(name: 'stdout' | 'stderr', pattern: RegExp) {
    for (;;) {
      const match = pattern.exec(output[name]);
      if (match) return match[1] ?? match[0];

      const next = await Promise.race([once(child[name], 'data'), ended]);
      if ('status' in next) throw new Error(`It ended without ${pattern}:\n${output.stderr}`);
    }
  }

  return {
    pid: child.pid,
    ended,
    printed,
    stop,
    close: () => stop('SIGKILL'),
    /** The address that a server prints when it is ready. */
    ready: () => printed('stdout', /^Swarmdeck ready at (\S+)\n/m),
    /** The id of a program's request, from the link that it prints. */
    id: () => printed('stderr', /\/decisions\/(\S+)\n/),
  };
}

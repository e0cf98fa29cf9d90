import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from '@playwright/test';

/** Skips the tests around it, aloud, if `path` is missing. In CI that is a failure. */
export function needProgram(name: string, path: string) {
  if (existsSync(path)) return;
  if (process.env.SWARMDECK_SKIP_NOTHING) throw new Error(`${name} is not installed at ${path}.`);

  // Each worker loads the file again, and once is enough.
  if (!process.env.TEST_WORKER_INDEX) console.warn(`Skipped the ${name} tests: no ${path}.`);
  test.skip(true, `${name} is not installed`);
}

/** Waits until `child` accepts connections. If it ends first, fails with what it printed. */
export async function untilListening(child: ChildProcess, port: number) {
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on('data', (chunk) => {
      output += chunk;
    });
  }

  while (!(await accepts(port))) {
    if (hasEnded(child)) throw new Error(`${child.spawnfile} ended before it listened:\n${output}`);
    await sleep(100);
  }
}

/** Signals a child that was spawned `detached`, with all that it started, and waits for it. */
export async function endGroup(child: ChildProcess, signal: NodeJS.Signals = 'SIGKILL') {
  if (hasEnded(child) || child.pid === undefined) return;

  const ended = once(child, 'exit');
  process.kill(-child.pid, signal);
  await ended;
}

function hasEnded(child: ChildProcess) {
  return child.exitCode !== null || child.signalCode !== null;
}

async function accepts(port: number) {
  const socket = connect(port, '127.0.0.1');

  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import { ROOT } from '../../scripts/lib/run.js';
import { startServer } from '../../server/testing/startServer.ts';
import { historySchema } from '../../src/sessions/history.ts';
import { type Measurement, median } from '../support/figures.ts';

const RUNS = 40;
const SESSION = 'benchmark';
const HOOK = [join(ROOT, 'lib', 'swarmdeck-hook.cjs'), 'claude'];

/** Lets the sender and the server finish with one event before the next process is timed. */
const PAUSE_MS = 150;

/** The observing hook beside a Node that does nothing, in turns, each from its start to its exit. */
export const hook: Measurement = async () => {
  const deck = await startServer({ bus: true });

  async function time(args: string[], event: string): Promise<number> {
    const startedAt = performance.now();
    const child = spawn(process.execPath, args, { env: { HOME: deck.home } });

    child.stdin.on('error', () => {}).end(inputOf(event));
    await once(child, 'exit');

    return performance.now() - startedAt;
  }

  async function timeAfterPause(args: string[]): Promise<number> {
    await sleep(PAUSE_MS);
    return time(args, 'PostToolUse');
  }

  try {
    const first = await time(HOOK, 'SessionStart');
    const [hooked, bare]: [number[], number[]] = [[], []];

    await sleep(1000);

    while (hooked.length < RUNS) {
      hooked.push(await timeAfterPause(HOOK));
      bare.push(await timeAfterPause(['-e', '0']));
    }

    await time(HOOK, 'SessionEnd');

    const reply = await fetch(deck.at(`v1/sessions/${SESSION}/events`));
    assert.equal(v.parse(historySchema, await reply.json()).events.length, RUNS + 2);

    return [
      { name: 'node -e 0', value: median(bare), unit: 'ms' },
      { name: 'Observing hook', value: median(hooked), unit: 'ms' },
      {
        name: 'Observing hook, by node -e 0',
        value: median(hooked) / median(bare),
        unit: '×',
        atMost: 1.3,
      },
      { name: 'First hook, which starts the sender', value: first, unit: 'ms' },
    ];
  } finally {
    await deck.close();
  }
};

function inputOf(event: string): string {
  return JSON.stringify({
    session_id: SESSION,
    hook_event_name: event,
    tool_name: 'Bash',
    tool_input: { command: 'npm test' },
    tool_response: { stdout: 'A line of output from a test that passed\n'.repeat(250) },
  });
}

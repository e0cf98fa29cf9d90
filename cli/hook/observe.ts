import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { handOver, lockFile, sessionFolder } from '../../sdk/hooks/handOver.ts';

/*
 * The observing hook, built as lib/swarmdeck-hook.cjs. It prints nothing and always exits with 0,
 * since both tools take a hook's output and status as instructions.
 */

const GIVE_UP_AFTER_MS = 400;

const [, , tool, flag] = process.argv;
const chunks: Buffer[] = [];

function leave(): never {
  process.exit(0);
}

async function observe(): Promise<void> {
  const input = Buffer.concat(chunks).toString();
  const { session_id: sessionId, hook_event_name: hook } = JSON.parse(input);
  if (typeof sessionId !== 'string' || (tool !== 'claude' && tool !== 'codex')) return;

  const folder = sessionFolder(homedir(), sessionId);
  const header = { tool, asksOnly: flag === '--asks-only' } as const;

  await handOver(folder, header, input, join(import.meta.dirname, 'swarmdeck.js'));

  // A CI job may end with its session, and take the sender with it.
  while (hook === 'SessionEnd' && existsSync(lockFile(folder))) {
    await new Promise((resume) => setTimeout(resume, 10));
  }
}

process.on('uncaughtException', leave);
setTimeout(leave, GIVE_UP_AFTER_MS);

process.stdin
  .on('data', (chunk: Buffer) => chunks.push(chunk))
  .on('end', () => observe().then(leave, leave));

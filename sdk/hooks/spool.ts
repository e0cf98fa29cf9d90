import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/*
 * A hook leaves its input in its session's folder, and one background process for each session, the
 * sender, masks it and sends it on. So no hook waits for the network. The observing hook loads this
 * file and no other, and each import here is paid for twice in every tool call.
 */

export const TOOLS = ['claude', 'codex'] as const;

export type Tool = (typeof TOOLS)[number];

/** What a hook says of the input that it leaves. It is the first line of the file. */
export interface Cover {
  tool: Tool;
  asksOnly: boolean;
  /** From the asking hook: the request that it makes, and later how that ended. */
  requestId?: string;
  decision?: 'allow' | 'deny' | 'terminal';
}

export const ENTRY_SUFFIX = '.input';

/** The sender renews its lock more often than this. After a reboot, its id may be another's. */
const LOCK_LASTS_MS = 30_000;

export function hooksFolder(home: string): string {
  return join(home, '.swarmdeck', 'hooks');
}

export function sessionFolder(home: string, sessionId: string): string {
  return join(hooksFolder(home), `session-${encodeURIComponent(sessionId)}`);
}

export function lockFile(folder: string): string {
  return join(folder, 'sender.pid');
}

/** It is there for as long as the request's call is undecided, and holds an `AskContext`. */
export function askFile(folder: string, requestId: string): string {
  return join(folder, `${requestId}.ask`);
}

export function writeWhole(file: string, content: string): void {
  writeFileSync(`${file}.part`, content, { mode: 0o600 });
  renameSync(`${file}.part`, file);
}

/** `program` is the `swarmdeck` command's file, which is started as the sender if none runs. */
export async function spool(
  folder: string,
  cover: Cover,
  input: string,
  program: string,
): Promise<void> {
  const at = Date.now();
  const name = `${at}-${String(process.hrtime.bigint()).padStart(20, '0')}${ENTRY_SUFFIX}`;

  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeWhole(join(folder, name), `${JSON.stringify({ ...cover, at })}\n${input}`);

  if (runningSender(folder) !== undefined) return;

  const { spawn } = await import('node:child_process');

  const sender = spawn(process.execPath, [program, 'hook', 'send', folder], {
    cwd: join(folder, '..'),
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });

  sender.on('error', () => {}).unref();
  writeFileSync(lockFile(folder), String(sender.pid));
}

export function runningSender(folder: string): number | undefined {
  try {
    const pid = Number(readFileSync(lockFile(folder), 'utf8'));
    const isFresh = Date.now() - statSync(lockFile(folder)).mtimeMs < LOCK_LASTS_MS;

    return pid > 0 && isFresh && process.kill(pid, 0) ? pid : undefined;
  } catch {
    return undefined;
  }
}

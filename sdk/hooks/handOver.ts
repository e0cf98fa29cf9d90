import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';

/*
 * A hook hands its input to one background process for each session, the sender, which masks it and
 * sends it on. So no hook waits for the network. The input goes over a socket, and never to the disk.
 * The hook leaves only a ticket there: an empty file, which keeps its place in the order, and which
 * shows the loss if the input never arrives.
 *
 * The observing hook loads this file and no other, and each import here is paid for twice in every
 * tool call.
 */

export const TOOLS = ['claude', 'codex'] as const;

export type Tool = (typeof TOOLS)[number];

/** What a hook says of the input that it hands over. It is the message's first line. */
export interface Header {
  tool: Tool;
  asksOnly: boolean;
  /** From the asking hook: the request that it makes, and later how that ended. */
  requestId?: string;
  decision?: 'allow' | 'deny' | 'terminal';
}

export const TICKET_SUFFIX = '.ticket';
export const SOCKET_FILE = 'sender.sock';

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

/** Gives the socket's address. That may be only 103 bytes long, so it is relative to the folder. */
export function enterSocketFolder(folder: string): string {
  if (process.platform === 'win32') return join('\\\\?\\pipe', folder);

  process.chdir(folder);
  return SOCKET_FILE;
}

export function writeWhole(file: string, content: string): void {
  writeFileSync(`${file}.part`, content, { mode: 0o600 });
  renameSync(`${file}.part`, file);
}

/** `program` is the `swarmdeck` command's file, which is started if no sender listens. */
export async function handOver(
  folder: string,
  header: Header,
  input: string,
  program: string,
): Promise<void> {
  const at = Date.now();
  const ticket = `${at}-${String(process.hrtime.bigint()).padStart(20, '0')}`;
  const message = `${JSON.stringify({ ...header, at, ticket })}\n${input}`;

  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, ticket + TICKET_SUFFIX), '');

  if (await tellSender(folder, message)) return;

  const { spawn } = await import('node:child_process');

  const sender = spawn(process.execPath, [program, 'hook', 'send', folder], {
    cwd: join(folder, '..'),
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });

  sender.on('error', () => {}).unref();
  if (runningSender(folder) === undefined) writeFileSync(lockFile(folder), String(sender.pid));

  await new Promise<void>((done) => sender.stdin.on('error', () => done()).end(message, done));
}

/** False if no sender listens. */
export function tellSender(folder: string, message: string): Promise<boolean> {
  return new Promise((resolve) => {
    connect(enterSocketFolder(folder))
      .on('error', () => resolve(false))
      .on('finish', () => resolve(true))
      .end(message);
  });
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

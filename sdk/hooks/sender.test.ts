import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { scratchFolder } from '../../server/testing/scratch.ts';
import { lockFile, SOCKET_FILE } from './handOver.ts';
import { send } from './sender.ts';

it('gives its input to the sender that wins the lock from it', async () => {
  const folder = join(scratchFolder(), 'session-1');
  const socket = join(folder, SOCKET_FILE);
  const workingFolder = process.cwd();
  onTestFinished(() => process.chdir(workingFolder));

  // It cannot be taken yet, since an earlier hook's input is still on its way.
  const at = Date.now();
  const cover = { tool: 'claude', asksOnly: false, at, ticket: `${at}-2` };
  const message = `${JSON.stringify(cover)}\n{"session_id":"1","hook_event_name":"SessionEnd"}`;

  mkdirSync(folder);
  writeFileSync(join(folder, `${at}-1.ticket`), '');

  const sending = send(folder, {}, message);
  writeFileSync(lockFile(folder), String(process.ppid));
  await expect.poll(() => existsSync(socket), { timeout: 20_000 }).toBe(false);

  const winner = createServer().listen(socket);
  onTestFinished(() => void winner.close());

  const [connection] = await once(winner, 'connection');
  expect(await text(connection)).toBe(message);
  await sending;
});

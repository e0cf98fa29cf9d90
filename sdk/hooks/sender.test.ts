import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { agentServer } from '../../server/agents/testing/agentServer.ts';
import { scratchFolder } from '../../server/testing/scratch.ts';
import { lockFile, SOCKET_FILE, sessionFolder, tellSender } from './handOver.ts';
import { send } from './sender.ts';

const WORKING_FOLDER = process.cwd();
const PATIENTLY = { timeout: 20_000 };

afterEach(() => process.chdir(WORKING_FOLDER));

/** Gives the sessions of a machine whose hooks send to a real server. */
async function newMachine() {
  const deck = await agentServer();
  const server = { url: deck.localUrl, token: (await deck.addAgent('laptop')).token };
  const home = scratchFolder();
  let tickets = 0;

  /** Old enough that nobody waits for its input. */
  const ticket = () => `${Date.now() - 10_000}-${++tickets}`;

  function session(id, to = server) {
    const folder = sessionFolder(home, id);

    return {
      folder,
      lose: () => writeFileSync(join(folder, `${ticket()}.ticket`), ''),

      fire(hook) {
        const header = { tool: 'claude', asksOnly: false, at: Date.now(), ticket: ticket() };
        const input = { session_id: id, hook_event_name: hook };
        const message = `${JSON.stringify(header)}\n${JSON.stringify(input)}`;

        mkdirSync(folder, { recursive: true });
        return existsSync(lockFile(folder))
          ? tellSender(folder, message)
          : send(folder, to, message);
      },

      async timeline() {
        const { body } = await deck.asOwner('GET', `v1/sessions/${id}/events`);
        return body.events.map(({ type, payload }) => payload.lost ?? type);
      },
    };
  }

  return session;
}

it('lost inputs show as a gap though their session sends nothing more', async () => {
  const session = await newMachine();
  const [live, next] = [session('live'), session('next')];

  const sending = live.fire('SessionStart');
  await expect.poll(live.timeline, PATIENTLY).toEqual(['session.started']);

  live.lose();
  live.lose();
  await expect.poll(live.timeline, PATIENTLY).toEqual(['session.started', 2]);

  // The folder as a sender leaves it that is killed with one more input in hand.
  const killed = join(scratchFolder(), 'killed');
  cpSync(live.folder, killed, { recursive: true, filter: (file) => !file.includes('sender.') });
  await live.fire('SessionEnd');
  await sending;

  cpSync(killed, live.folder, { recursive: true });
  live.lose();

  await next.fire('SessionEnd');
  await expect.poll(live.timeline, PATIENTLY).toEqual(['session.started', 2, 'session.ended', 1]);
});

it('events that are still unsent after three days give way to a gap', async () => {
  const session = await newMachine();
  const away = { dataDir: scratchFolder() };
  const old = session('old');
  const files = () => readdirSync(old.folder);
  const fourDaysAgo = new Date(Date.now() - 4 * 24 * 3_600_000);

  vi.stubGlobal('fetch', () => Promise.reject(new Error('The server is away')));
  for (const _ of [1, 2, 3]) await old.fire('SessionEnd');
  vi.unstubAllGlobals();
  expect(files()).toHaveLength(3);

  // Its server is not this session's, so nothing can be sent now.
  utimesSync(old.folder, fourDaysAgo, fourDaysAgo);
  await session('elsewhere', away).fire('SessionEnd');
  await expect.poll(files, PATIENTLY).toHaveLength(1);

  await session('next').fire('SessionEnd');
  await expect.poll(old.timeline, PATIENTLY).toEqual([3]);
  await expect.poll(() => existsSync(old.folder), PATIENTLY).toBe(false);
});

it('gives its input to the sender that wins the lock from it', async () => {
  const folder = join(scratchFolder(), 'session-1');
  const socket = join(folder, SOCKET_FILE);

  // It cannot be taken yet, since an earlier hook's input is still on its way.
  const at = Date.now();
  const cover = { tool: 'claude', asksOnly: false, at, ticket: `${at}-2` };
  const message = `${JSON.stringify(cover)}\n{"session_id":"1","hook_event_name":"SessionEnd"}`;

  mkdirSync(folder);
  writeFileSync(join(folder, `${at}-1.ticket`), '');

  const sending = send(folder, {}, message);
  writeFileSync(lockFile(folder), String(process.ppid));
  await expect.poll(() => existsSync(socket), PATIENTLY).toBe(false);

  const winner = createServer().listen(socket);
  onTestFinished(() => void winner.close());

  const [connection] = await once(winner, 'connection');
  expect(await text(connection)).toBe(message);
  await sending;
});

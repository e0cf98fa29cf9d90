import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { type Machine, newMachine } from './support/codingAgents.ts';
import { deny } from './support/decisions.ts';
import { expect, expectAccessible, type TestServer, test } from './support/index.ts';
import { buttonOf, openView } from './support/page.ts';

const SILENT = { status: 0, stdout: '', stderr: '' };
const PASSWORD = 'hunter2-very-secret';

/** Runs the hooks that `connect` added, as Claude Code would in a terminal. */
async function sessionOn({ home, project, env }: Machine) {
  const { hooks } = JSON.parse(await readFile(join(home, '.claude/settings.json'), 'utf8'));
  const id = randomUUID();

  function start(event: string) {
    const child = spawn('sh', ['-c', `exec ${hooks[event][0].hooks[0].command}`], { env });
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]).then(
      ([stdout, stderr, [status]]) => ({ status, stdout, stderr }),
    );

    return Object.assign(ended, { child });
  }

  function fire(event: string, more = {}) {
    const hook = start(event);
    const input = { session_id: id, cwd: project, hook_event_name: event, ...more };

    hook.child.stdin.end(JSON.stringify(input));
    return hook;
  }

  async function ask(command: string) {
    const call = { tool_name: 'Bash', tool_input: { command } };
    const named = { ...call, tool_use_id: randomUUID() };

    expect(await fire('PreToolUse', named)).toEqual(SILENT);
    return { hook: fire('PermissionRequest', call), run: () => fire('PostToolUse', named) };
  }

  async function end() {
    await fire('SessionEnd');
    await expect.poll(() => readdir(join(home, '.swarmdeck/hooks'))).toEqual(['connection.json']);
  }

  return { id, start, fire, ask, end };
}

async function newest(deck: TestServer, words: string) {
  const { items } = await (await fetch(deck.at(`v1/requests?q=${words}`))).json();
  return items[0]?.record;
}

test('an answer in the terminal closes the card, with only asks sent', async ({
  page,
  serve,
  keep,
}) => {
  const deck = await serve({ bus: true });
  const laptop = await keep(newMachine(deck, 'laptop', 'alice'));

  await laptop.connect('claude', '--asks-only');
  await page.goto(deck.at('decisions'));

  const session = await sessionOn(laptop);
  const card = (words: string) => page.locator('article[data-request]', { hasText: words });
  const record = (words: string) => expect.poll(() => newest(deck, words));
  const fromTerminal = { status: 'completed', note: 'It ran from the terminal.' };

  const yes = await session.ask('make yes');
  await expect(card('make yes')).toBeVisible();
  await yes.run();
  expect(await yes.hook).toEqual(SILENT);
  await record('yes').toMatchObject({ state: 'terminal', outcome: fromTerminal, alarms: [] });

  const late = await session.ask('make late');
  await deny(card('make late'), 'No');
  expect((await late.hook).stdout).toContain('"behavior":"deny"');
  await late.run();
  await record('late').toMatchObject({
    state: 'denied',
    outcome: fromTerminal,
    alarms: [{ cause: 'after-denial' }],
  });

  const escaped = await session.ask('make escaped');
  await expect(card('make escaped')).toBeVisible();
  escaped.hook.child.kill('SIGTERM');
  expect(await escaped.hook).toEqual(SILENT);
  await record('escaped').toMatchObject({ state: 'withdrawn', outcome: null });

  const stopped = await session.ask('make stopped');
  await expect(card('make stopped')).toBeVisible();
  await session.fire('Stop');
  expect(await stopped.hook).toEqual(SILENT);
  await record('stopped').toMatchObject({ state: 'withdrawn', outcome: null });

  // Neither input that is not JSON nor input that never ends may hold the tool up.
  const [garbled, endless] = [session.start('Stop'), session.start('Stop')];
  garbled.child.stdin.end('{');
  expect(await Promise.all([garbled, endless])).toEqual([SILENT, SILENT]);

  await session.end();
  expect(await (await fetch(deck.at(`v1/sessions/${session.id}/events`))).json()).toEqual({
    events: [],
    turns: [],
  });
});

test('two machines show side by side, and keep to their own requests', async ({
  page,
  serve,
  keep,
}) => {
  const deck = await serve({ bus: true });
  const laptop = await keep(newMachine(deck, 'laptop', 'alice'));
  const desktop = await keep(newMachine(deck, 'desktop', 'bob'));

  await Promise.all([laptop.connect('claude'), desktop.connect('claude')]);
  const [alice, bob] = await Promise.all([sessionOn(laptop), sessionOn(desktop)]);

  await alice.fire('UserPromptSubmit', { prompt: `Migrate with PGPASSWORD=${PASSWORD}` });
  await bob.fire('UserPromptSubmit', { prompt: 'Tidy the tests' });
  const first = await alice.ask('npm run migrate');

  await page.goto(deck.at('sessions'));
  await expect(page.locator(`[data-session="${alice.id}"]`)).toContainText(/needs you/i);
  await expect(page.locator(`[data-session="${bob.id}"]`)).toContainText(`bob on ${hostname()}`);

  await openView(page, 'Fleet');
  await expect(page.locator(`[data-agent="${alice.id}"]`)).toContainText(`alice on ${hostname()}`);
  await expect(page.locator('[data-agent]')).toHaveCount(2);

  const { id, revision } = await newest(deck, 'migrate');

  async function asBob(method: string, route: string, body?: object) {
    const headers = { authorization: `Bearer ${desktop.token}` };
    return (await fetch(deck.localUrl + route, { method, headers, body: JSON.stringify(body) }))
      .status;
  }

  expect([
    await asBob('GET', `v1/requests/${id}`),
    await asBob('DELETE', `v1/requests/${id}`),
    await asBob('POST', `v1/requests/${id}/outcome`, { status: 'completed', fromTerminal: true }),
    await asBob('POST', `v1/requests/${id}/votes`, { choice: 'approve', revision }),
    await asBob('GET', `v1/sessions/${alice.id}/events`),
  ]).toEqual([404, 404, 404, 403, 403]);

  await openView(page, 'Decisions');
  const card = page.locator('article[data-request][data-state="pending"]');

  await card.getByLabel('this exact call').check();
  await expectAccessible(page);
  await buttonOf(card, 'Approve').click();
  expect((await first.hook).stdout).toContain('"behavior":"allow"');
  expect((await (await alice.ask('npm run migrate')).hook).stdout).toContain('"behavior":"allow"');

  await page.locator('[data-standing]').getByRole('button', { name: 'Revoke' }).click();
  await expect(page.locator('[data-standing]')).toHaveCount(0);

  const third = await alice.ask('npm run migrate');
  await buttonOf(card, 'Hand to terminal').click();
  expect(await third.hook).toEqual(SILENT);

  await Promise.all([alice.end(), bob.end()]);

  const sent = await (await fetch(deck.at('v1/events'))).text();
  expect(sent).toContain('PGPASSWORD');
  expect(sent).not.toContain(PASSWORD);
});

test('no secret rests on disk, an outage loses nothing, and a killed sender leaves a gap', async ({
  page,
  serve,
  keep,
}) => {
  const deck = await serve({ bus: true });
  const laptop = await keep(newMachine(deck, 'laptop', 'alice'));

  await laptop.connect('claude');

  const [session, next] = [await sessionOn(laptop), await sessionOn(laptop)];
  const folder = join(laptop.home, '.swarmdeck/hooks', `session-${session.id}`);
  const say = (prompt: string) => session.fire('UserPromptSubmit', { prompt });
  const files = async (ending: string) =>
    (await readdir(folder)).filter((name) => name.endsWith(ending));

  await deck.restart(async () => {
    await say(`First, with PGPASSWORD=${PASSWORD}`);
    await expect.poll(() => files('.event')).toHaveLength(1);
    await expect.poll(() => files('.ticket')).toEqual([]);

    const sender = Number(await readFile(join(folder, 'sender.pid'), 'utf8'));

    process.kill(sender, 'SIGSTOP');
    await say(`Second, with PGPASSWORD=${PASSWORD}`);
    process.kill(sender, 'SIGKILL');

    for (const file of await readdir(folder, { withFileTypes: true })) {
      if (!file.isFile()) continue;
      expect(await readFile(join(folder, file.name), 'utf8')).not.toContain(PASSWORD);
    }

    await say('Third');
    await session.fire('SessionEnd');
    await expect.poll(() => files('.event')).toHaveLength(4);
    await expect.poll(() => files('.pid')).toEqual([]);
  });

  await next.fire('SessionStart');
  await page.goto(deck.at('sessions'));
  await page.locator(`[data-session="${session.id}"]`).getByRole('link').first().click();
  await expect(page.getByRole('main')).toContainText(/First.*Gap: up to 1 event.*Third/s);
  await next.end();
});

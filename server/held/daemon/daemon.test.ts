import { describe, expect, it, onTestFinished } from 'vitest';
import { startDaemon } from '../../../mock-server/index.ts';
import { readReceipt } from '../../../src/protocol/receipt.ts';
import { storedText } from '../../testing/database.ts';
import { startConsole, until } from '../../testing/requests.ts';

async function setUp(settings = {}) {
  const daemon = await startDaemon();
  onTestFinished(() => daemon.close());

  const deck = await startConsole({ swarmd: daemon.url, ...settings });
  await daemon.streaming();

  return { daemon, deck };
}

const LONG_COMMAND = `git push --force origin ${'feature/long-name '.repeat(40)}`.trim();
const SECRET_COMMAND = 'git push --force https://deploy:hunter2hunter2@git.example/x';

describe("the server's record of a daemon ask", () => {
  it('sends one of two answers that are given together, even through two servers', async () => {
    const { daemon, deck } = await setUp();
    const other = await startConsole({ swarmd: daemon.url, dataDir: deck.dataDir });
    const { id } = daemon.askRunPermission();
    const record = await deck.sees(id);

    const replies = await Promise.all([
      deck.vote(record, { choice: 'approve' }),
      other.vote(record, { choice: 'deny', reason: 'No' }),
    ]);

    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(replies.find(({ status }) => status === 409).body.error).toMatch(/too late/);

    await deck.sees(id, { ruling: { basis: 'verified' } });
    expect(daemon.answers.all()).toHaveLength(1);
    expect(await other.records()).toHaveLength(1);
  });

  it('keeps the reason, the name, the diff and the whole command across a restart', async () => {
    const { daemon, deck } = await setUp();
    const push = daemon.askRunPermission({ input: { command: LONG_COMMAND } });
    const input = { file_path: 'a.ts', old_string: 'one', new_string: 'two' };
    const edit = daemon.askRunPermission({ tool: 'Edit', input });

    await deck.vote(await deck.sees(push.id), { choice: 'deny', reason: 'Not on main' });
    await deck.vote(await deck.sees(edit.id), { choice: 'approve' });

    const denied = await deck.sees(push.id, { state: 'denied' });
    const approved = await deck.sees(edit.id, { state: 'approved' });
    const before = await deck.records();

    expect(denied).toMatchObject({
      card: { exhibits: [{ text: LONG_COMMAND, clipped: false }] },
      ruling: { by: denied.votes[0].by, reason: 'Not on main', basis: 'verified' },
      delivery: { state: 'accepted' },
    });
    expect(approved.card.exhibits).toMatchObject([{ kind: 'diff', before: 'one', after: 'two' }]);

    const { keys } = (await deck.call('.well-known/jwks.json')).body;
    expect(await readReceipt(denied.ruling.receipt, [keys[0].x])).toMatchObject({ sub: push.id });

    await deck.restart();
    await deck.sees(daemon.askQuestion().id);

    const rulings = (records) => records.map(({ id, card, ruling }) => ({ id, card, ruling }));
    expect(rulings((await deck.records()).filter(({ kind }) => kind !== 'question'))).toEqual(
      rulings(before),
    );
  });

  it("takes the daemon's word when it was answered elsewhere first", async () => {
    const { daemon, deck } = await setUp();
    const { id } = daemon.askQuestion();
    const record = await deck.sees(id);

    const release = daemon.bufferStreams();
    await fetch(`${daemon.url}/v1/questions/${id}/answer`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ text: 'Left', by: 'cli' }),
    });
    await deck.vote(record, { choice: 'reply', reason: 'Right' });

    release();
    await deck.restart();

    await deck.sees(id, {
      state: 'answered',
      ruling: { by: 'cli', reason: 'Left', basis: 'backend', receipt: null },
      delivery: { state: 'superseded' },
    });
  });

  it('reads unconfirmed, and is not sent, if the server died before it told the daemon', async () => {
    const { daemon, deck } = await setUp();
    const { id } = daemon.askRunPermission();
    await deck.sees(id);

    await deck.restart(() => deck.storeVoteOnly(id, Date.now() - 60_000));
    const record = await deck.sees(id, { state: 'pending', delivery: { state: 'unconfirmed' } });

    expect((await deck.vote(record, { choice: 'deny' })).status).toBe(409);
    expect(daemon.answers.all()).toEqual([]);

    await deck.call(`v1/requests/${id}/resend`, {});
    await deck.sees(id, { state: 'approved', ruling: { basis: 'verified' } });
    expect(daemon.answers.all()).toHaveLength(1);
  });

  it('closes an ask that vanished while no server ran', async () => {
    const { daemon, deck } = await setUp();
    const { id } = daemon.askRunPermission();
    await deck.sees(id);

    await deck.restart(() => daemon.restart());
    await deck.sees(id, { state: 'withdrawn', ruling: null });
  });

  it('reveals a secret while the ask is open, and stores none', async () => {
    const { daemon, deck } = await setUp();
    const { id } = daemon.askRunPermission({ input: { command: SECRET_COMMAND } });
    const record = await deck.sees(id, { hasOriginal: true });

    const revealed = await deck.call(`v1/requests/${id}/reveal`, {});
    expect(revealed.body.exhibits).toMatchObject([{ text: SECRET_COMMAND }]);

    await deck.vote(record, { choice: 'deny', reason: 'Use password=swordfish99 instead' });
    await deck.sees(id, { state: 'denied', hasOriginal: false });

    expect(daemon.answers.all()[0].message).toContain('swordfish99');
    expect(await storedText(deck.dataDir)).not.toMatch(/hunter2|swordfish/);
  });

  it("takes an answer by the daemon's own route, the moment that it is asked", async () => {
    const { daemon, deck } = await setUp();
    const { id } = daemon.askRunPermission();
    const [run] = await (await fetch(`${daemon.url}/v1/runs`)).json();
    const route = `proxy/swarmd/v1/runs/${run.id}/permissions/${id}`;

    expect(await deck.call(route, { allow: false, message: 'No' })).toEqual({
      status: 200,
      body: { ok: true },
    });
    expect((await deck.call(route, { allow: true })).status).toBe(404);

    await deck.sees(id, { state: 'denied', ruling: { basis: 'verified', reason: 'No' } });
    expect(daemon.answers.all()).toMatchObject([{ result: 'denied', message: 'No' }]);
  });

  it('records a notice apart from a question, never watches, and reads no task list', async () => {
    const { daemon, deck } = await setUp();

    daemon.askInTerminal();
    await deck.sees(daemon.askQuestion().id);
    await until(async () => expect(await deck.records()).toHaveLength(2));

    const notice = (await deck.records()).find(({ kind }) => kind === 'notice');
    expect(notice).toMatchObject({ id: expect.stringMatching(/^notice-\d+$/), closedAt: null });
    expect(daemon.isWatched()).toBe(false);
    expect(JSON.stringify(daemon.requests.all())).not.toContain('/v1/tasks');
  });
});

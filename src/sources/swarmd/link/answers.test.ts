import { describe, expect, it } from 'vitest';
import { connect, connectLive, standIn, until } from '../testing/daemon.ts';

const ANSWERS = /^POST .*permissions/;
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

const posts = (daemon) => daemon.requests.all().filter(({ method }) => method === 'POST');

describe.concurrent("a run's permission", () => {
  it('shows the whole command, and is approved only once the daemon says so', async (test) => {
    const daemon = await standIn(test, { version: '0.5' });
    const page = await connectLive(test, daemon);
    const command = `echo ${'x'.repeat(10_000)} && rm -rf build`;
    const ask = daemon.askRunPermission({ command });

    const card = await page.sees(ask.id);
    expect(card).toMatchObject({ kind: 'permission', choices: ['approve', 'deny'] });
    expect(card.exhibits).toEqual([
      { kind: 'command', label: 'Command', text: command, clipped: false },
    ]);
    expect(page.look().decisions.size).toBe(1);

    const resume = daemon.stall();
    expect(await page.answer(card, { choice: 'approve' })).toEqual({ ok: true });
    expect(page.decision(ask.id)).toMatchObject({ state: 'pending', delivery: { state: 'sent' } });

    resume();
    await page.sees(ask.id, { state: 'approved', open: false, delivery: { state: 'completed' } });
    expect(await ask.answer).toMatchObject({ result: 'allowed' });
  });

  it('gives the agent the reason for a denial, and credits nobody by name', async (test) => {
    const daemon = await standIn(test, { version: '0.5' });
    const page = await connectLive(test, daemon);
    const ask = daemon.askRunPermission();

    await page.answer(await page.sees(ask.id), { choice: 'deny', text: 'Not on main' });

    await page.sees(ask.id, {
      state: 'denied',
      delivery: { state: 'accepted' },
      ruling: { by: null, reason: 'Not on main' },
    });
    expect(posts(daemon).map(({ body }) => body)).toEqual([
      { allow: false, message: 'Not on main' },
    ]);
  });

  it('sends one answer for two clicks', async (test) => {
    const daemon = await standIn(test);
    const page = await connectLive(test, daemon);
    const card = await page.sees(daemon.askRunPermission().id);

    const outcomes = await Promise.all([page.answer(card), page.answer(card)]);

    expect(outcomes.map(({ ok }) => ok)).toEqual([true, false]);
    expect(posts(daemon)).toHaveLength(1);
  });

  it('tells the loser of a race, although the daemon gave it a 200', async (test) => {
    const daemon = await standIn(test, { version: '0.5' });
    const page = await connectLive(test, daemon);
    const ask = daemon.askRunPermission();
    const card = await page.sees(ask.id);

    const release = daemon.holdRoute(ANSWERS);
    const answered = page.answer(card, { choice: 'approve' });
    await daemon.requests.waitFor(({ method }) => method === 'POST');
    ask.answerElsewhere(false);
    release();
    await answered;

    await page.sees(ask.id, {
      state: 'denied',
      delivery: { state: 'superseded', detail: 'Someone else denied it first.' },
    });
  });

  it('sends nothing for a request that was answered while our stream was silent', async (test) => {
    const daemon = await standIn(test);
    const page = await connectLive(test, daemon);
    const ask = daemon.askRunPermission();
    const card = await page.sees(ask.id);

    const resume = daemon.stall();
    ask.answerElsewhere(true);
    expect(await page.answer(card, { choice: 'approve' })).toMatchObject({ ok: false });
    resume();

    await page.sees(ask.id, { state: 'approved', delivery: { state: 'superseded' } });
    expect(posts(daemon)).toEqual([]);
  });

  it('is unconfirmed when the answer may or may not have arrived, and can be sent again', async (test) => {
    const daemon = await standIn(test);
    const page = await connectLive(test, daemon);
    const ask = daemon.askRunPermission();
    const card = await page.sees(ask.id);

    daemon.failRoute(ANSWERS, { status: 502, times: 1 });
    await page.answer(card, { choice: 'approve' });
    await page.sees(ask.id, { state: 'pending', delivery: { state: 'unconfirmed' } });

    await page.connection.act({ type: 'resend-answer', decisionKey: card.key });
    await page.sees(ask.id, { state: 'approved' });
    expect(new Set(posts(daemon).map(({ path }) => path)).size).toBe(1);
  });

  it('can be answered afresh after a refusal, whose reason it shows', async (test) => {
    const daemon = await standIn(test);
    const page = await connectLive(test, daemon);
    const ask = daemon.askRunPermission();
    const card = await page.sees(ask.id);

    daemon.failRoute(ANSWERS, { status: 403, body: { error: 'Read-only' }, times: 1 });
    await page.answer(card);
    await page.sees(ask.id, { open: true, delivery: { state: 'refused', detail: 'Read-only' } });

    expect(await page.answer(card)).toEqual({ ok: true });
  });

  it.for(['its run exits', 'the daemon restarts'])('is withdrawn when %s', async (why, test) => {
    const daemon = await standIn(test);
    const page = await connectLive(test, daemon);
    const ask = daemon.askRunPermission();
    await page.sees(ask.id);

    if (why === 'its run exits') ask.withdraw();
    else daemon.restart();

    await page.sees(ask.id, { state: 'withdrawn', open: false, choices: [], ruling: null });
  });

  it('is held after a reload until the daemon lists it again', async (test) => {
    const daemon = await standIn(test);
    const before = await connectLive(test, daemon);
    const ask = daemon.askRunPermission();
    await before.sees(ask.id);
    before.connection.close();

    const release = daemon.holdRoute('GET /v1/runs');
    const after = connect(test, daemon, { restore: before.journal });

    expect(after.decision(ask.id).heldBecause).toMatch(/list it again/);
    expect(await after.answer(after.decision(ask.id))).toMatchObject({ ok: false });

    release();
    await after.sees(ask.id, { open: true, heldBecause: null });
  });

  it('keeps a secret in the command out of the card and the journal', async (test) => {
    const daemon = await standIn(test);
    const page = await connectLive(test, daemon);
    const ask = daemon.askRunPermission({ command: `GH_TOKEN=${TOKEN} gh repo delete` });

    const card = await page.sees(ask.id);
    await page.answer(card, { choice: 'deny', text: `Rotate ${TOKEN}` });

    expect(card.exhibits[0].text).toBe(`GH_TOKEN=‹masked 1› gh repo delete`);
    expect(JSON.stringify([page.journal, [...page.look().events.values()]])).not.toContain(TOKEN);
  });
});

describe.concurrent("a terminal session's permission", () => {
  const watches = (daemon) => daemon.requests.all().filter(({ query }) => query.has('watching'));

  it('is held for us only while someone is looking', async (test) => {
    const daemon = await standIn(test);
    let attended = false;
    const page = await connectLive(test, daemon, { attended: () => attended });

    daemon.askInteractive({ command: 'rm -rf dist' });
    await until(() =>
      expect(page.look().decisions.all()).toMatchObject([
        { kind: 'notice', state: 'terminal', open: true, choices: [] },
      ]),
    );
    expect(watches(daemon)).toEqual([]);

    attended = true;
    page.connection.attend();
    await daemon.watched();

    await page.sees(daemon.askInteractive().id, {
      choices: ['approve', 'deny', 'hand-back'],
      deadline: { outcome: 'goes-to-terminal' },
    });
  });

  it('is never held for a read-only console', async (test) => {
    const daemon = await standIn(test);
    await connectLive(test, daemon, { attended: () => true, config: { readOnly: true } });

    daemon.requests.clear();
    await daemon.requests.waitFor(({ path }) => path === '/v1/state');

    expect(watches(daemon)).toEqual([]);
  });

  it('can be handed back to the terminal, which is no denial', async (test) => {
    const daemon = await standIn(test);
    const page = await connectLive(test, daemon);
    const ask = daemon.askInteractive({ assumeWatched: true });

    await page.answer(await page.sees(ask.id), { choice: 'hand-back' });

    await page.sees(ask.id, { state: 'terminal', ruling: null, delivery: { state: 'accepted' } });
  });

  it('loses its buttons at its deadline, with no word from the daemon', async (test) => {
    const daemon = await standIn(test);
    let aheadMs = 0;
    const page = await connectLive(test, daemon, { now: () => Date.now() + aheadMs });
    const ask = daemon.askInteractive({ assumeWatched: true });
    await page.sees(ask.id);

    aheadMs = 30_000;

    expect(page.decision(ask.id)).toMatchObject({ state: 'terminal', open: false, choices: [] });
  });

  it('answers a form in the words that the agent wrote, masked or not', async (test) => {
    const daemon = await standIn(test);
    const page = await connectLive(test, daemon);
    const questions = [
      { question: `Revoke ${TOKEN}?`, options: [`Only ${TOKEN}`, 'All'] },
      { question: 'Tell whom?', multiSelect: true, options: [{ label: 'Ops' }, { label: 'QA' }] },
    ];
    const ask = daemon.askForm({ questions, assumeWatched: true });

    const card = await page.sees(ask.id, { kind: 'form' });
    const picks = [[card.form[0].options[0].label], ['Ops', 'the on-call']];
    await page.answer(card, { choice: 'reply', picks });

    expect(posts(daemon)[0].body).toEqual({
      allow: true,
      answers: { [`Revoke ${TOKEN}?`]: `Only ${TOKEN}`, 'Tell whom?': 'Ops, the on-call' },
    });
    await page.sees(ask.id, { state: 'answered' });
  });
});

describe.concurrent('a question', () => {
  it("is answered under the person's name", async (test) => {
    const daemon = await standIn(test);
    const page = await connectLive(test, daemon);
    const ask = daemon.askQuestion({ text: 'Which region?', options: ['eu', 'us'] });

    const card = await page.sees(ask.id, { kind: 'question', suggestions: ['eu', 'us'] });
    await page.answer(card, { choice: 'reply', text: 'eu', name: 'approver' });

    await page.sees(ask.id, { state: 'answered', ruling: { by: 'approver', reason: 'eu' } });
  });

  it('stays open when newer ones push it off the list, and the link says so', async (test) => {
    const daemon = await standIn(test);
    const page = await connectLive(test, daemon);
    const session = daemon.session();
    const first = daemon.askQuestion({ session });
    await page.sees(first.id);

    const later = Array.from({ length: 50 }, () => daemon.askQuestion({ session }));
    await page.sees(later.at(-1).id);

    expect(page.decision(first.id)).toMatchObject({ open: true, choices: ['reply'] });
    expect(page.status.blindSpots).toEqual([expect.stringMatching(/more open questions/)]);

    await page.answer(page.decision(first.id), { choice: 'reply', text: 'Yes' });
    await page.sees(first.id, { state: 'answered' });
  });
});

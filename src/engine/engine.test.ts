import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { aDecision, anAnswer } from '../model/testing/decisions.ts';
import { credentialOf, freshStore, openTab, startRig } from './testing/rig.ts';

const approve = (id: string, fields = {}) =>
  ({ type: 'answer', answer: anAnswer(aDecision({ id }), fields) }) as const;

describe('answering', () => {
  it('sends one answer when two tabs answer at once', async () => {
    const { engine, emit, act } = await startRig();
    emit('asked', 'a');

    const outcomes = await Promise.all([
      openTab(engine).tab.act('graymatter', approve('a')),
      openTab(engine).tab.act('graymatter', approve('a')),
    ]);

    expect(outcomes.map((outcome) => outcome.ok)).toEqual([true, false]);
    expect(act).toHaveBeenCalledTimes(1);
  });

  it('refuses an answer to a revision other than the current one', async () => {
    const { engine, emit, act } = await startRig();
    emit('asked', 'a');

    const outcome = await engine.act('graymatter', approve('a', { revision: 'older' }));

    expect(outcome).toEqual({ ok: false, reason: expect.stringContaining('changed') });
    expect(act).not.toHaveBeenCalled();
  });

  it('refuses an answer while the link is down, and does not send it later', async () => {
    const { engine, emit, act, contexts } = await startRig();
    emit('asked', 'a');

    contexts[0].report({ state: 'down' });
    const outcome = await engine.act('graymatter', approve('a'));
    contexts[0].report({ state: 'live' });
    await engine.save();

    expect(outcome.ok).toBe(false);
    expect(act).not.toHaveBeenCalled();
  });

  it('lets a read-only console look things up but not write', async () => {
    const { engine, act } = await startRig({ config: { readOnly: true } });

    expect((await engine.act('graymatter', { type: 'roll-call' })).ok).toBe(false);
    expect((await engine.act('graymatter', { type: 'refresh' })).ok).toBe(true);
    expect(act).toHaveBeenCalledTimes(1);
  });
});

it('counts old events as a backlog, unless they are the history that a source begins with', async () => {
  const { engine, emit, contexts } = await startRig();
  const [runner] = await engine.settledRunners();

  function isBehindAfterOldEvents(status) {
    contexts[0].report(status);
    for (let count = 0; count < 300; count++)
      emit('noise', crypto.randomUUID(), Date.now() - 60_000);

    contexts[0].report({ state: 'live', catchingUp: false });
    runner.publishLinkStats();
    return engine.board.links.get('graymatter').behind;
  }

  expect(isBehindAfterOldEvents({ state: 'connecting' })).toBe(false);
  expect(isBehindAfterOldEvents({ catchingUp: true })).toBe(false);
  expect(isBehindAfterOldEvents({})).toBe(true);
});

describe('tabs', () => {
  it('share one connection, and one of them raises each notice', async () => {
    const { engine, emit, contexts } = await startRig();
    const tabs = [openTab(engine), openTab(engine), openTab(engine)];

    emit('asked', 'a');

    for (const { shows } of tabs) await shows('live').toEqual({ a: 'pending' });
    expect(contexts).toHaveLength(1);
    expect(tabs.map(({ tab }) => tab.claimNotice('a'))).toEqual([true, false, false]);
  });

  it('that stop drawing hold nobody up, and then get only the newest state', async () => {
    const { engine, emit } = await startRig();
    const [slow, quick] = [openTab(engine), openTab(engine)];

    const thaw = slow.freeze();
    await expect.poll(() => slow.updates.length).toBeGreaterThan(0);
    const before = slow.updates.length;

    emit('asked', 'a');
    await quick.shows('live').toEqual({ a: 'pending' });
    expect(slow.updates, 'a request does not wait for a frame').toHaveLength(before + 1);

    emit('asked', 'b');
    await quick.shows('live').toEqual({ a: 'pending', b: 'pending' });
    emit('decided', 'b');
    await quick.shows('live').toEqual({ a: 'pending', b: 'approved' });
    expect(slow.updates).toHaveLength(before + 1);
    thaw();

    await slow.shows('live').toEqual({ a: 'pending', b: 'approved' });
    expect(slow.updates).toHaveLength(before + 2);
  });

  it('count as attended only while visible, focused and in the present', async () => {
    const { engine, emit } = await startRig();
    const { tab } = openTab(engine);
    emit('noise', 'n');

    tab.setAttention({ visible: true, focused: false });
    expect(engine.attended()).toBe(false);

    tab.setAttention({ visible: true, focused: true });
    expect(engine.attended()).toBe(true);

    await tab.openJournal();
    expect(engine.attended()).toBe(false);
  });

  it('wake the sources when the wall clock shows that the device slept', async () => {
    const { engine, wake } = await startRig();
    const { tab } = openTab(engine);

    const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 600_000);
    onTestFinished(() => later.mockRestore());
    tab.setAttention({ visible: true, focused: true });

    expect(wake).toHaveBeenCalled();
  });
});

describe('a reload', () => {
  it('restores decisions and gaps before it connects', async () => {
    const first = await startRig();
    first.emit('asked', 'a', 1000);
    first.emit('asked', 'b', 2000);
    first.emit('decided', 'b', 3000);
    first.contexts[0].gap({ from: 1, to: 2, reason: 'Cut.' });
    await first.engine.close();

    const second = await startRig({ chunks: first.chunks });

    expect(second.states()).toEqual({ a: 'pending', b: 'approved' });
    expect(second.engine.board.links.get('graymatter')?.gaps).toHaveLength(1);
    expect(second.contexts[0].restoredUntil).toBe(3000);
  });

  it('shows nothing of another backend, console or person', async () => {
    const chunks = freshStore();
    const owner = { graymatter: credentialOf('owner') };

    const first = await startRig({ chunks, credentials: owner });
    first.emit('asked', 'a');
    await first.engine.close();

    const elsewhere = { graymatter: { backend: 'other' } };
    const baseUrl = 'http://127.0.0.1:1/other-team/';
    const viewer = { graymatter: credentialOf('viewer') };

    expect((await startRig({ chunks, credentials: owner, config: elsewhere })).states()).toEqual(
      {},
    );
    expect((await startRig({ chunks, credentials: owner, baseUrl })).states()).toEqual({});
    expect((await startRig({ chunks, credentials: viewer })).states()).toEqual({});
    expect((await startRig({ chunks })).states()).toEqual({});
    expect((await startRig({ chunks, credentials: owner })).states()).toEqual({ a: 'pending' });
  });

  it('carries on, and says so, when the store is denied', async () => {
    const chunks = freshStore();
    const denied = new DOMException('denied', 'SecurityError');
    vi.spyOn(chunks, 'read').mockRejectedValue(denied);
    vi.spyOn(chunks, 'write').mockRejectedValue(denied);

    const { engine, emit, states } = await startRig({ chunks });
    emit('asked', 'a');
    await engine.save();

    expect(states()).toEqual({ a: 'pending' });
    expect(engine.status().storage.problem).toContain('refused to store');
  });
});

describe('signing in', () => {
  it('keeps the request that was seen before, and changes nothing when refused', async () => {
    const { engine, emit, states, contexts } = await startRig();
    const { tab } = openTab(engine);
    emit('asked', 'a');

    expect(await tab.signIn('graymatter', 'owner', 'wrong')).toMatchObject({ ok: false });
    expect(contexts).toHaveLength(1);

    await tab.signIn('graymatter', 'owner', 'right');
    expect(contexts.at(-1)?.credential).toEqual(credentialOf('owner'));
    expect(states()).toEqual({ a: 'pending' });
  });

  it('and out erases the journal, without bringing a decided request back', async () => {
    const { engine, emit, states, chunks } = await startRig();
    const { tab } = openTab(engine);

    emit('asked', 'a');
    await tab.signIn('graymatter', 'owner', 'right');
    emit('decided', 'a');
    await tab.signOut('graymatter');

    expect(states()).toEqual({});
    expect(engine.status().credentials).toEqual({});

    const again = await startRig({ chunks, credentials: { graymatter: credentialOf('owner') } });
    expect(again.states()).toEqual({});
  });
});

describe('a change of person', () => {
  const owner = { graymatter: credentialOf('owner') };

  it('keeps the request that was seen before, even when nothing can be stored', async () => {
    const chunks = freshStore();
    vi.spyOn(chunks, 'write').mockRejectedValue(new DOMException('', 'QuotaExceededError'));

    const { engine, emit, states } = await startRig({ chunks });
    const { tab } = openTab(engine);
    emit('asked', 'a');

    await tab.signIn('graymatter', 'owner', 'right');
    expect(states()).toEqual({ a: 'pending' });

    await tab.signIn('graymatter', 'viewer', 'right');
    expect(states()).toEqual({});
  });

  it('erases the journal when the sign-out comes before the sign-in has finished', async () => {
    const { engine, emit, chunks } = await startRig();
    const { tab } = openTab(engine);
    const write = chunks.write.bind(chunks);
    let signingOut = Promise.resolve();

    await engine.settledRunners();
    vi.spyOn(chunks, 'write').mockImplementationOnce((draft) => {
      signingOut = tab.signOut('graymatter');
      return write(draft);
    });

    emit('asked', 'a');
    await tab.signIn('graymatter', 'owner', 'right');
    await signingOut;

    expect(engine.status().credentials).toEqual({});
    expect((await startRig({ chunks, credentials: owner })).states()).toEqual({});
  });

  it('waits for a trim, and leaves nothing behind for the next person', async () => {
    const { engine, emit, chunks, states } = await startRig();
    const merge = chunks.merge.bind(chunks);

    vi.spyOn(chunks, 'merge').mockImplementation(async (...given) => {
      await chunks.read('a slow disk', () => null);
      return merge(...given);
    });

    emit('asked', 'a', 1000);
    emit('noise', 'now');
    await engine.save();

    void engine.session('graymatter')?.runner.trim(2000);
    await openTab(engine).tab.signIn('graymatter', 'owner', 'right');

    expect(states()).toEqual({ a: 'pending' });
    expect((await startRig({ chunks })).states()).toEqual({});
  });
});

describe('erasing', () => {
  it('takes the journal of someone who never signed out, and not that of another backend', async () => {
    const chunks = freshStore();
    const left = { chunks, credentials: { graymatter: credentialOf('owner') } };
    const elsewhere = { chunks, config: { graymatter: { backend: 'other' } } };

    for (const options of [left, elsewhere]) {
      const { emit, engine } = await startRig(options);
      emit('asked', 'a');
      await engine.close();
    }

    const { engine, emit, states } = await startRig({ chunks });
    emit('asked', 'b');
    await engine.eraseJournals();

    expect(states()).toEqual({});
    expect((await startRig(left)).states()).toEqual({});
    expect((await startRig(elsewhere)).states()).toEqual({ a: 'pending' });
  });
});

describe('time travel', () => {
  async function morning() {
    const rig = await startRig();
    const start = Date.now() - 60_000;

    rig.emit('asked', 'a', start);
    rig.emit('noise', 'early', start + 5000);
    rig.emit('decided', 'a', start + 20_000);
    rig.emit('asked', 'b', start + 30_000);

    const opened = openTab(rig.engine);
    await opened.tab.openJournal();

    return { ...rig, ...opened, start };
  }

  it('shows each moment as it was, backwards and forwards', async () => {
    const { tab, shows, start } = await morning();
    await shows('past').toEqual({ a: 'approved', b: 'pending' });

    tab.seek(start + 10_000);
    await shows('past').toEqual({ a: 'pending' });

    tab.seek(start + 20_000);
    await shows('past').toEqual({ a: 'approved' });
  });

  it('is read-only, while the present goes on', async () => {
    const { tab, shows, emit, act, start } = await morning();

    tab.seek(start);
    emit('asked', 'c');

    await shows('live').toEqual({ a: 'approved', b: 'pending', c: 'pending' });
    await shows('past').toEqual({ a: 'pending' });
    expect((await tab.act('graymatter', approve('b'))).ok).toBe(false);
    expect(act).not.toHaveBeenCalled();
  });

  it('exports a span that opens elsewhere, with the requests that were open at its start', async () => {
    const { tab, start } = await morning();
    const recording = await tab.exportRecording(start + 10_000, start + 25_000);

    const elsewhere = openTab((await startRig()).engine);
    expect(await elsewhere.tab.openRecording(recording ?? new Blob())).toMatchObject({ ok: true });
    await elsewhere.shows('past').toEqual({ a: 'approved' });

    elsewhere.tab.seek(start + 10_000);
    await elsewhere.shows('past').toEqual({ a: 'pending' });
  });
});

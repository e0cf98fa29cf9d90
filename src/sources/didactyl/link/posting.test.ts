import { describe, expect, it } from 'vitest';
import { anAnswer } from '../../../model/testing/decisions.ts';
import sample from '../samples/journal-1.json';
import { author } from '../testing/notes.ts';
import { relayWith, until, watch } from '../testing/run.ts';

const [me, queen, worker] = ['me', 'queen', 'worker'].map((name) => author(name));
const request = me.note('My queen, count to ten');

const states = (run) => run.note(request).delivery.relays.map(({ state }) => state);

describe('posting', () => {
  it('moves from queued to relay-accepted to peer-observed, and not on our own echo', async () => {
    const relays = [await relayWith(), await relayWith([], { swallowPublishes: true })];
    const run = watch(relays);
    await run.caughtUp();

    expect(await run.publish(request)).toEqual({ ok: true, id: request.id });
    expect(run.note(request).delivery.state).toBe('queued');

    await until(() => states(run)[0] === 'accepted');
    const echo = me.reply(request, 'Anyone?');
    await run.publish(echo);
    await until(() => run.note(echo).servedBy.length > 0);
    expect(run.note(request).delivery.state).toBe('relay-accepted');
    expect(states(run)).toEqual(['accepted', 'waiting']);

    relays[0].add(queen.root('Count', [['e', request.id, '', 'root']]));
    await until(() => run.note(request).delivery.state === 'peer-observed');
  });

  it('sends the same signed note after a reload, once the relay is back', async () => {
    const relay = await relayWith();
    await relay.stop();

    const first = watch([relay]);
    await first.publish(request);
    first.connection.close();
    expect(first.journal.every(({ input }) => first.open.mustKeep(input))).toBe(true);

    await relay.start();
    const second = watch([relay], { restore: first.journal });
    await until(() => second.note(request).delivery.state === 'relay-accepted');

    expect(JSON.stringify(relay.events())).toContain(request.sig);
    expect(relay.events()).toHaveLength(1);
  });

  it('keeps a refused thread as not sent, until it is retried or discarded', async () => {
    const relay = await relayWith([], { refusal: 'blocked: not on the list' });
    const [kept, dropped] = [me.root('Count'), me.root('Never mind')];
    const run = watch([relay]);

    await run.caughtUp();
    for (const root of [kept, dropped]) await run.publish(root);
    await until(() => run.note(dropped).delivery.state === 'rejected');

    expect(run.thread(kept)).toMatchObject({ delivery: 'rejected', active: false });
    expect(run.look().agents.all()).toEqual([]);
    expect(run.journal.every(({ input }) => run.open.mustKeep(input))).toBe(true);

    relay.faults.refusal = null;
    await run.connection.act({ type: 'discard-note', noteId: dropped.id });
    await run.connection.act({ type: 'retry-note', noteId: kept.id });
    await until(() => run.thread(kept).delivery === 'relay-accepted');

    expect(await run.connection.act({ type: 'discard-note', noteId: kept.id })).toMatchObject({
      ok: false,
    });
    expect(relay.events().map(({ id }) => id)).toEqual([kept.id]);

    const reloaded = watch([relay], { restore: run.journal });
    expect(reloaded.look().threads.all()).toMatchObject([
      { id: kept.id, delivery: 'relay-accepted' },
    ]);
  });

  it('retries a rate limit, and gives up on a ban with the relay’s reason', async () => {
    const busy = await relayWith([], { refusal: 'rate-limited: slow down' });
    const shut = await relayWith([], { refusal: 'blocked: not on the list' });
    const [patient, banned] = [watch([busy]), watch([shut])];
    await Promise.all([patient.caughtUp(), banned.caughtUp()]);
    await Promise.all([patient.publish(request), banned.publish(request)]);

    await until(() => banned.note(request).delivery.state === 'rejected');
    expect(banned.note(request).delivery.relays[0].reason).toBe('blocked: not on the list');
    expect(patient.note(request).delivery.state).toBe('queued');

    busy.faults.refusal = null;
    await until(() => patient.note(request).delivery.state === 'relay-accepted');
  });

  it.each(['writing', 'everything'])(
    'waits for consent where %s needs a key',
    async (authRequired) => {
      const root = queen.root('Members only');
      const relay = await relayWith([root], { authRequired });
      const run = watch([relay]);
      await run.publish(request);

      await until(() => run.status.relays[0].challenge);
      if (authRequired === 'everything') await until(() => run.status.state === 'sign-in');
      expect(run.note(request).delivery.state).toBe('queued');

      const tags = [
        ['relay', relay.url],
        ['challenge', run.status.relays[0].challenge],
      ];
      const signed = me.event(22_242, '', tags);
      await run.connection.act({ type: 'authenticate-relay', url: relay.url, signed });

      await until(() => run.thread(root) && states(run)[0] === 'accepted');
      expect(run.status.problems).toEqual([]);
    },
  );

  it.each([
    ['an altered note', { ...request, content: 'My queen, other' }, 'validly signed'],
    ['another kind of event', me.event(3, 'follows'), 'validly signed'],
    ['a secret key', me.note(`My queen, use nsec1${'q'.repeat(58)}`), 'secret key'],
  ])('refuses %s and stores nothing', async (_, signed, reason) => {
    const run = watch([await relayWith()]);

    expect(await run.publish(signed)).toEqual({
      ok: false,
      reason: expect.stringContaining(reason),
    });
    expect(run.journal).toEqual([]);
  });

  it('answers a worker’s question once, and calls it answered only when a relay has it', async () => {
    const root = queen.root('Plan');
    const question = worker.reply(root, 'Which host?', { type: 'question' });
    const relay = await relayWith([root, question], { swallowPublishes: true });
    const run = watch([relay]);
    await run.caughtUp();

    const decision = () => run.look().decisions.get(`didactyl:${question.id}`);
    const answer = (text, written = text) => {
      const signed = me.note(written, decision().toSign.tags);
      const fields = { choice: 'reply', text, signed };
      return run.connection.act({ type: 'answer', answer: anAnswer(decision(), fields) });
    };

    expect((await answer('Iceland', 'Elsewhere')).ok).toBe(false);
    const outcomes = await Promise.all([answer('Iceland'), answer('Norway')]);
    expect(outcomes.map(({ ok }) => ok)).toEqual([true, false]);
    expect(decision()).toMatchObject({ state: 'pending', delivery: { state: 'sending' } });

    relay.faults.swallowPublishes = false;
    await relay.restart();
    await until(() => decision().state === 'answered');
    expect(decision()).toMatchObject({
      delivery: { state: 'accepted' },
      ruling: { reason: 'Iceland' },
    });

    // Once our reply is retracted, the question waits again and must take another.
    const [ours] = relay.events({ authors: [me.pubkey] });
    relay.add(me.event(5, '', [['e', ours.id]]));
    await until(() => decision().state === 'pending');
    expect(decision().delivery).toBeNull();
  });

  it('opens the first stored format, outbox included', async () => {
    const run = watch([], { restore: sample.map((input) => ({ input, at: 0 })) });
    const [thread] = run.look().threads.all();
    const deliveries = run
      .look()
      .notes.all()
      .flatMap((note) => note.delivery?.state ?? []);

    expect(thread).toMatchObject({ title: 'Count to ten', knownAnswer: '55', policy: 'wot' });
    expect(deliveries.sort()).toEqual(['queued', 'rejected', 'relay-accepted']);
  });
});

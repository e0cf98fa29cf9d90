import { describe, expect, it } from 'vitest';
import { mirror } from '../../../../mock-server/nostr/index.ts';
import { author, T0 } from '../testing/notes.ts';
import { relayWith, until, watch } from '../testing/run.ts';

const [admin, queen, worker, person] = ['admin', 'queen', 'worker', 'person'].map((name) =>
  author(name),
);

const request = admin.note('My queen, count to ten');
const root = queen.root('Count to ten', [['e', request.id, '', 'root']]);

const progress = (count, dateOf) =>
  Array.from({ length: count }, (_, n) =>
    worker.reply(root, `${n}`, { type: 'progress', at: dateOf(n) }),
  );

describe('reading from relays', () => {
  it('pages past a silent cap, through shared seconds, back to the root', async () => {
    const notes = progress(40, (n) => T0 + 1 + Math.floor(n / 3));
    const relay = await relayWith([request, root, ...notes], { resultCap: 5, duplicates: true });

    const run = watch([relay]);
    await run.caughtUp();

    expect(run.thread(root)).toMatchObject({ noteCount: 40, anchor: 'request' });
    expect(run.status.problems).toEqual([]);
  });

  it('says so when one second holds more than a relay will send', async () => {
    const crowd = progress(12, () => T0 + 5);
    const quiet = person.reply(root, 'Also in that second', { at: T0 + 5 });
    const earlier = person.reply(root, 'Earlier', { at: T0 + 1 });

    const run = watch([await relayWith([root, earlier, quiet, ...crowd], { resultCap: 5 })]);
    await run.caughtUp();

    expect(run.note(earlier)).toBeDefined();
    expect(run.status.problems[0].cause).toContain('History may be incomplete');
  });

  it('stops, and says why, when a relay ignores the paging', async () => {
    const notes = progress(12, (n) => T0 + n);
    const run = watch([await relayWith([root, ...notes], { resultCap: 5, ignoreUntil: true })]);
    await run.caughtUp();

    expect(run.status.problems[0].cause).toContain('does not send older notes');
  });

  it('finds untagged replies, however a person’s client threaded them', async () => {
    const result = worker.reply(root, '1 to 10', { type: 'result' });
    const viaRequest = person.reply(request, 'Names the request as its root', { parent: root });
    const deep = person.reply(request, 'Names neither root', { parent: viaRequest });
    const parentOnly = person.note('Names only its parent', [['e', result.id]]);
    const retraction = worker.event(5, '', [['e', result.id]]);

    const relay = await relayWith([
      request,
      root,
      result,
      viaRequest,
      deep,
      parentOnly,
      retraction,
    ]);
    const run = watch([relay]);
    await run.caughtUp();

    expect(run.thread(root).noteCount).toBe(4);
    expect(run.note(result)).toMatchObject({ standing: 'retracted', text: '' });
  });

  it('counts forged and malformed events, and never lets one hide the real note', async () => {
    const relay = await relayWith([root], { forgeries: true });
    const run = watch([relay]);
    await run.caughtUp();

    const real = worker.reply(root, 'Real', { type: 'result' });
    const send = (event) => relay.broadcast(JSON.stringify(['EVENT', 'any', event]));

    for (const junk of ['not JSON', '{}', '["COUNT","x"]']) relay.broadcast(junk);
    send({ ...real, sig: root.sig });
    send({ ...real, sig: '' });
    send({ ...real, created_at: String(real.created_at) });
    send({ ...real, content: 'x'.repeat(300_000) });
    relay.add(real);

    await until(() => run.note(real));
    expect(run.note(real).text).toBe('Real');
    expect(new Set(run.refusals)).toEqual(
      new Set([
        'An event did not match its id',
        'An event’s signature was false',
        'An event was malformed',
        'A frame was longer than 262144 characters',
      ]),
    );
  });

  it('accepts a genuine note of the largest size that a frame can hold', async () => {
    const large = worker.reply(root, '花'.repeat(261_000), { type: 'result' });
    const run = watch([await relayWith([root, large])]);
    await run.caughtUp();

    expect(run.refusals).toEqual([]);
    expect(run.note(large).text).toHaveLength(261_000);
  });

  it('shows same-second and late notes once after a restart, whatever the future holds', async () => {
    const newest = queen.root('Newest', [], T0 + 3000);
    const future = person.root('From next week', [], T0 + 600_000);
    const relay = await relayWith([newest, future]);
    const run = watch([relay]);
    await run.caughtUp();

    await relay.stop();
    await until(() => run.status.state === 'down');

    const sameSecond = queen.root('Same second', [], T0 + 3000);
    const late = queen.root('Five minutes late', [], T0 + 2700);
    const ancientReply = person.reply(newest, 'Dated long before its thread', { at: 5 });
    for (const event of [sameSecond, late, ancientReply]) relay.add(event);

    await relay.start();
    await run.caughtUp();

    const stored = run.journal.map(({ input }) => input.event.id);
    expect(stored.sort()).toEqual(
      [newest, future, sameSecond, late, ancientReply].map(({ id }) => id).sort(),
    );
    expect(run.note(future).futureDated).toBe(true);
  });

  it('takes the union of split relays, and notes who served what once they heal', async () => {
    const relays = [await relayWith([root]), await relayWith([root])];
    const link = mirror(relays);
    const both = watch(relays);
    const one = watch([relays[0]]);
    await Promise.all([both.caughtUp(), one.caughtUp()]);

    link.split();
    const beyond = person.reply(root, 'Written beyond the split', { at: T0 - 86_400 });
    relays[1].add(beyond);

    await until(() => both.note(beyond));
    expect(both.note(beyond).servedBy).toEqual([relays[1].url]);
    expect(one.note(beyond)).toBeUndefined();

    link.heal();
    await until(() => one.note(beyond) && both.note(beyond).servedBy.length === 2);
    expect(both.thread(root).noteCount).toBe(1);
  });

  it('offers a hinted relay, and dials it only once the viewer approves', async () => {
    const elsewhere = person.reply(root, 'Only on the other relay');
    const other = await relayWith([elsewhere]);
    const hint = worker.note('See there', [['e', root.id, `${other.url}/`, 'root']]);

    const run = watch([await relayWith([root, hint])]);
    await run.caughtUp();
    expect(run.thread(root).relayHints).toEqual([other.url]);
    expect(other.connectionCount).toBe(0);

    const change = { name: 'relays', entry: other.url, listed: true };
    await run.connection.act({ type: 'change-thread-setting', change });
    await until(() => run.note(elsewhere));
    expect(run.thread(root).relayHints).toEqual([]);
  });

  it('masks a secret in a note before anything is stored', async () => {
    const leak = worker.reply(root, `My key is nsec1${'q'.repeat(58)}`, { type: 'progress' });
    const run = watch([await relayWith([root, leak])]);
    await run.caughtUp();

    expect(run.note(leak).text).toBe('My key is ‹masked 1›');
    expect(JSON.stringify([run.journal, [...run.look().events.values()]])).not.toContain('nsec1');
  });

  it('replaces a socket that died silently as soon as the device wakes', async () => {
    const relay = await relayWith([root]);
    const run = watch([relay]);
    await run.caughtUp();

    const missed = person.reply(root, 'While asleep');
    relay.faults.frozen = true;
    relay.add(missed);
    relay.faults.frozen = false;

    run.connection.wake();
    expect(run.status.state).toBe('connecting');
    await run.caughtUp();
    expect(run.note(missed)).toBeDefined();
  });
});

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { connect, connectLive, standIn, until } from '../testing/daemon.ts';
import { BACKLOG } from './position.ts';
import { REPLAY_LIMIT } from './stream.ts';

const upTo = (last, first = 1) =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

function emit(daemon, count, sessionId = 's1') {
  for (let index = 0; index < count; index += 1) {
    daemon.emit({
      type: 'tool.requested',
      projectId: 'p1',
      sessionId,
      payload: { summary: 'é ✓\u2028' },
    });
  }
}

const reaches = (page, seq) =>
  until(() => expect(page.status.detail).toBe(`seq ${seq.toLocaleString('en')}`));
const openings = (daemon) => daemon.requests.all().filter(({ path }) => path === '/v1/events');

describe.concurrent('the event stream', () => {
  it('ends the same after 20 cuts in 10,000 events as it does uncut', async (test) => {
    const daemon = await standIn(test);
    const page = await connectLive(test, daemon);
    const cuts = fc.sample(fc.integer({ min: 1, max: 499 }), { seed: 16, numRuns: 20 });

    for (const [round, before] of cuts.entries()) {
      emit(daemon, before, `s${round % 3}`);
      await new Promise(setImmediate);
      daemon.cut();
      emit(daemon, 500 - before, `s${round % 3}`);

      // Spares the test the pause before reconnecting.
      page.connection.wake();
      await reaches(page, (round + 1) * 500);
    }

    const start = { input: { kind: 'start', after: 0 }, at: 0 };
    const uncut = connect(test, daemon, { restore: [start] });
    await reaches(uncut, 10_000);

    const told = ({ id, state, toolCalls, revision }) => ({ id, state, toolCalls, revision });

    expect(page.seqs()).toEqual(upTo(10_000));
    expect(page.look().sessions.all().map(told)).toEqual(
      expect.arrayContaining(uncut.look().sessions.all().map(told)),
    );
    expect([...page.look().events.values()].map(({ original }) => JSON.parse(original))).toEqual(
      [...uncut.look().events.values()].map(({ original }) => JSON.parse(original)),
    );
    expect(page.gaps).toEqual([]);
  });

  it("reads past the daemon's cap on a replay before it calls itself live", async (test) => {
    const daemon = await standIn(test);
    emit(daemon, 1);
    const before = await connectLive(test, daemon);
    before.connection.close();

    emit(daemon, REPLAY_LIMIT + 10);
    const after = await connectLive(test, daemon, { restore: before.journal });

    expect(after.seqs()).toEqual(upTo(REPLAY_LIMIT + 11));
    expect(openings(daemon).map(({ query }) => query.get('since'))).toEqual(['0.5', '1', '5001']);
  });

  it('starts with a bounded backlog, whose old holes are no gap', async (test) => {
    const daemon = await standIn(test);
    emit(daemon, BACKLOG + 100);
    daemon.prune(150);

    const page = await connectLive(test, daemon);

    expect(page.seqs()).toEqual(upTo(BACKLOG + 100, 151));
    expect(page.gaps).toEqual([]);
  });

  it.for(['drop', 'reorder', 'repeat'])(
    'loses and repeats nothing when frames %s',
    async (fault, test) => {
      const daemon = await standIn(test);
      emit(daemon, 1);
      const page = await connectLive(test, daemon);

      daemon[fault](2);
      emit(daemon, 4);
      await reaches(page, 5);

      expect(page.seqs()).toEqual(upTo(5));
      expect(page.gaps).toEqual([]);
    },
  );

  it('marks a gap where the daemon can no longer replay', async (test) => {
    const daemon = await standIn(test);
    emit(daemon, 2);
    const page = await connectLive(test, daemon);

    daemon.cut();
    emit(daemon, 4);
    daemon.prune(5);
    await reaches(page, 6);

    expect(page.gaps).toMatchObject([{ reason: expect.stringContaining('3 events') }]);
  });

  it.for([1, 8])('starts over on a new database that has reached event %i', async (count, test) => {
    let now = Date.now();
    const daemon = await standIn(test, { now: () => now });
    emit(daemon, 3, 'old');
    const page = await connectLive(test, daemon);

    now += 1_000;
    daemon.reset();
    emit(daemon, count, 'new');
    await reaches(page, count);

    expect(page.look().sessions.all()).toMatchObject([{ id: 'new' }]);
    expect(page.seqs()).toEqual([...upTo(3), ...upTo(count)]);
    expect(page.gaps).toMatchObject([{ reason: expect.stringContaining('new database') }]);
  });

  it('is doubted at once on waking, and catches up past a half-open socket', async (test) => {
    const daemon = await standIn(test);
    const page = await connectLive(test, daemon);

    daemon.stall();
    emit(daemon, 3);
    page.connection.wake();
    expect(page.status).toMatchObject({ state: 'connecting', catchingUp: true });

    await until(() => expect(page.status).toMatchObject({ state: 'live', catchingUp: false }));
    expect(page.seqs()).toEqual(upTo(3));
  });
});

describe.concurrent('the link', () => {
  it('says that the daemon is down, and comes back with it', async (test) => {
    const daemon = await standIn(test);
    daemon.stop();
    const page = connect(test, daemon);

    await until(() => expect(page.status.state).toBe('down'));
    expect(page.status.problems).toMatchObject([{ cause: 'The Swarm daemon did not answer.' }]);

    daemon.start();
    await until(() => expect(page.status).toMatchObject({ state: 'live', problems: [] }));
  });

  it('names the token when it is refused', async (test) => {
    const page = connect(test, await standIn(test, { requireToken: true }));

    await until(() => expect(page.status.state).toBe('sign-in'));
    expect(page.status.problems[0].remedy).toContain('SWARMDECK_SWARMD_TOKEN');
  });

  it('is not current while the open requests cannot be listed', async (test) => {
    const daemon = await standIn(test);
    const page = await connectLive(test, daemon);

    daemon.failRoute('GET /v1/runs');
    await page.connection.act({ type: 'refresh' });

    await until(() => expect(page.status).toMatchObject({ state: 'live', catchingUp: true }));
    expect(page.status.problems[0].cause).toContain('Open requests cannot be listed');
  });

  it('journals only the rows that a poll finds changed', async (test) => {
    const daemon = await standIn(test, { seeded: true });
    const session = daemon.session();
    const page = await connectLive(test, daemon);
    await until(() =>
      expect(
        page.look().tasks.get(`swarmd:${daemon.project('payments-api').id}/PAY-91`),
      ).toBeDefined(),
    );
    const before = page.journal.length;

    session.say('A turn, which comes with no event.');
    await page.connection.act({ type: 'refresh' });
    await until(() => expect(page.journal.length).toBeGreaterThan(before));

    expect(page.journal.slice(before)).toMatchObject([
      { input: { kind: 'poll', projects: [], claims: [], sessions: [{ id: session.id }] } },
    ]);
  });

  it('journals the lists whole every half hour, so that the past outlives their first poll', async (test) => {
    const daemon = await standIn(test);
    const project = daemon.project('shop');
    let now = Date.now();

    project.task({ id: 'T-1', title: 'Mend the cart' });
    daemon.session({ project: 'shop', title: 'A long job' });

    const page = await connectLive(test, daemon, { now: () => now });
    await until(() => expect(page.look().tasks.size).toBe(1));
    const before = page.journal.length;

    now += 1_800_000;
    await page.connection.act({ type: 'refresh' });
    await until(() => expect(page.journal.length).toBeGreaterThan(before));

    const past = connect(test, daemon, { restore: page.journal.slice(before) }).look();
    expect(past.tasks.all()).toMatchObject([{ title: 'T-1 Mend the cart', project: 'shop' }]);
    expect(past.sessions.all()).toMatchObject([{ title: 'A long job' }]);
  });
});

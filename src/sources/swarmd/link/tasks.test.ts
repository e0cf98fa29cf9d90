import { describe, expect, it, vi } from 'vitest';
import { connectLive, standIn, until } from '../testing/daemon.ts';

const tasksOf = (run) =>
  run
    .look()
    .tasks.all()
    .map(({ id, status }) => `${id} ${status}`);
const readsOf = (daemon) => daemon.requests.all().filter(({ path }) => path === '/v1/tasks').length;

describe('a task list', () => {
  it.for([
    ['loading', { tasks: [], loading: true }],
    ['an error', { tasks: [], error: 'gh timed out' }],
  ])('stays while the daemon replies with %s', async ([, body], test) => {
    const daemon = await standIn(test);
    daemon.project().task({ id: 'T1' });

    const run = await connectLive(test, daemon);
    await until(() => expect(tasksOf(run)).toEqual(['T1 ready']));

    // Reads never overlap, so by the third the first to get this reply has been taken in.
    daemon.failRoute('GET /v1/tasks', { status: 200, body });
    const before = readsOf(daemon);

    await until(async () => {
      await run.connection.act({ type: 'refresh' });
      expect(readsOf(daemon)).toBeGreaterThan(before + 2);
    });

    expect(tasksOf(run)).toEqual(['T1 ready']);
  });

  it('shows the last good list that comes with an error', async (test) => {
    const daemon = await standIn(test);
    const tasks = [{ id: 'T1', status: 'todo', ready: true }];

    daemon.project();
    daemon.failRoute('GET /v1/tasks', { status: 200, body: { tasks, error: 'gh timed out' } });

    const run = await connectLive(test, daemon);
    await until(() => expect(tasksOf(run)).toEqual(['T1 ready']));
  });

  it('is read again only while someone looks', async (test) => {
    const daemon = await standIn(test);
    let isLooking = false;

    daemon.project().task({ id: 'T1' });
    const run = await connectLive(test, daemon, { attended: () => isLooking });
    const pollsOfState = () =>
      daemon.requests.all().filter(({ path }) => path === '/v1/state').length;

    async function attendTwice() {
      const before = pollsOfState();

      await until(() => {
        run.connection.attend();
        expect(pollsOfState()).toBeGreaterThan(before + 2);
      });
    }

    await attendTwice();
    const before = readsOf(daemon);

    const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 60_000);
    test.onTestFinished(() => clock.mockRestore());

    await attendTwice();
    expect(readsOf(daemon)).toBe(before);

    isLooking = true;
    await attendTwice();
    expect(readsOf(daemon)).toBe(before + 1);
  });
});

it('stops calling a task started once a restart has ended its run', async (test) => {
  const daemon = await standIn(test);
  daemon.run({ task: 'T1' });

  const run = await connectLive(test, daemon);
  await until(() => expect(tasksOf(run)).toEqual(['T1 started']));

  daemon.restart();
  await until(() => expect(tasksOf(run)).toEqual(['T1 assigned']));
});

it('offers messages only to Claude Code and Codex sessions whose ids are UUIDs', async (test) => {
  const daemon = await standIn(test);

  daemon.session({ title: 'claude' });
  daemon.session({ title: 'codex', agent: 'codex' });
  daemon.session({ title: 'grok', agent: 'grok' });
  daemon.session({ title: 'named', id: 'session-7' });

  const run = await connectLive(test, daemon);
  const offered = run
    .look()
    .sessions.all()
    .filter(({ takesMessages }) => takesMessages);

  expect(run.look().sessions.size).toBe(4);
  expect(offered.map(({ title }) => title).sort()).toEqual(['claude', 'codex']);
});

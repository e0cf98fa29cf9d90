import { expect, it } from 'vitest';
import { historySchema } from '../../sessions/history.ts';
import { transcriptOf } from '../../sessions/transcript.ts';
import {
  describeConformance,
  fixtureJson,
  fixturePath,
  fixtureText,
} from '../../testing/fixtures.ts';
import { readFrames } from './link/frames.ts';
import { parseReply } from './rest/client.ts';
import { serveCapture } from './testing/capture.ts';
import { connectLive, until } from './testing/daemon.ts';
import { reduce } from './testing/replay.ts';

describeConformance("a real Swarm daemon's capture", () => {
  const expected = fixtureJson('swarmd', 'expected.json');
  const now = Date.parse(expected.asOf.now);

  async function consoleAt(test, head) {
    const daemon = await serveCapture(fixturePath('swarmd'), head);
    test.onTestFinished(daemon.close);

    return connectLive(test, daemon, { now: () => now });
  }

  async function framesOf(file) {
    const frames = [];

    for await (const chunk of readFrames(new Response(fixtureText('swarmd', file)).body)) {
      frames.push(...chunk);
    }

    return frames;
  }

  const told = (sessions) =>
    sessions
      .all()
      .map(({ id, state, toolCalls, subagentsRunning }) => ({
        id,
        state,
        toolCalls,
        subagentsRunning,
      }))
      .sort((one, other) => one.id.localeCompare(other.id));

  it('is read frame for frame', async () => {
    const frames = await framesOf('stream.sse');
    const counts = {};

    for (const { event } of frames) {
      if (event) counts[event.type] = (counts[event.type] ?? 0) + 1;
    }

    expect(counts).toEqual(expected.eventsByType);
    expect(frames.filter(({ kind }) => kind === 'ping')).toHaveLength(expected.pings);
  });

  it("gives the daemon's own account of its sessions from the stream alone", async () => {
    const events = (await framesOf('stream.sse')).filter(({ kind }) => kind === 'event');
    expect(expected.sessions).toMatchObject(told(reduce(events).look(now).sessions));
  });

  it('ends with the expected sessions, cost, history and feed', async (test) => {
    const page = await consoleAt(test, expected.asOf.seq);
    const { sessions, decisions, events } = page.look();

    for (const { kind, ...session } of expected.sessions) {
      expect(sessions.get(`swarmd:${session.id}`)).toMatchObject({
        ...session,
        isRun: kind === 'spawned',
        costUsd: expect.closeTo(session.costUsd),
      });
    }

    const ofKind = (kind) => decisions.all().filter((decision) => decision.kind === kind);

    expect(sessions.size).toBe(expected.sessions.length);
    expect(events.size).toBe(expected.events);
    expect(decisions.all().filter(({ open }) => open)).toEqual(expected.answerableNow);
    expect(ofKind('notice').map(({ id }) => Number(id.replace('notice-', '')))).toEqual(
      expected.terminalOnlyAskSeqs,
    );

    expect(ofKind('permission')).toMatchObject(
      expected.runPermissions.map(({ requestId, outcome }) => ({
        id: requestId,
        state: outcome === 'allowed' ? 'approved' : 'denied',
      })),
    );
    expect([page.refusals, page.gaps]).toEqual([[], []]);
  });

  it('lists the tasks with their claims, gates and dependencies', async (test) => {
    const page = await consoleAt(test, expected.asOf.seq);
    await until(() => expect(page.look().tasks.size).toBe(6));
    const task = (id) =>
      page
        .look()
        .tasks.all()
        .find((row) => row.id === id);

    expect(['1', '2', '3', '4', '5', '6'].map((number) => task(`APP-${number}`).status)).toEqual([
      'completed',
      'started',
      'assigned',
      'blocked',
      'blocked',
      'ready',
    ]);
    expect(task('APP-4').dependsOnKeys).toEqual([task('APP-2').key]);
    expect(
      Object.fromEntries(task('APP-2').gates.map((gate) => [`APP-2/${gate.name}`, gate.verdict])),
    ).toEqual(expected.gates);
  });

  it('shows a rule ask in a terminal as a notice while its session waits', async (test) => {
    const { decisions, sessions } = (await consoleAt(test, 29)).look();
    const [notice] = decisions.all();

    expect(decisions.all()).toMatchObject([{ id: 'notice-28', open: true, choices: [] }]);
    expect(sessions.get(notice.waitingAgentKeys[0]).state).toBe('waiting');
  });

  it("shows a run's ask once, despite its two incidents, and its session as active", async (test) => {
    const { decisions, sessions } = (await consoleAt(test, 72)).look();
    const open = decisions.all().filter((decision) => decision.open);

    expect(open).toMatchObject([{ id: expected.runPermissions[0].requestId, state: 'pending' }]);
    expect(sessions.get(open[0].waitingAgentKeys[0]).state).toBe('active');
  });

  it('pairs every tool call, and shows each prompt of a run once', () => {
    const transcripts = ['1', '2', '3', '4', 'run'].map((name) =>
      transcriptOf(
        parseReply(historySchema, fixtureJson('swarmd', `rest/session-${name}-events.json`)),
      ),
    );

    const steps = transcripts.flatMap(({ entries }) =>
      entries.flatMap((entry) => entry.steps ?? entry),
    );
    const calls = steps.filter(({ kind }) => kind === 'call');
    const seqsIn = (state) => calls.filter((call) => call.state === state).map(({ seq }) => seq);

    expect(seqsIn('running')).toEqual(expected.toolCallsStillOpenSeqs);
    expect(seqsIn('refused')).toEqual(expected.toolCallsNeverCompleted.map(({ seq }) => seq));
    expect(seqsIn('done')).toHaveLength(expected.eventsByType['tool.completed']);
    expect(calls.filter(({ seq }) => seq === 19 || seq === 20)).toMatchObject([
      { resultSeq: 22 },
      { resultSeq: 21 },
    ]);
    expect(transcripts[4].entries.filter(({ kind }) => kind === 'prompt')).toHaveLength(2);
  });
});

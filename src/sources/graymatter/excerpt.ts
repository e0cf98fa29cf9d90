import type { Board } from '../../model/board.ts';
import type { Arrival, Span } from '../../model/excerpt.ts';
import { currentDecisions, currentSessions, currentTasks, momentAt } from '../kit/excerpt.ts';
import type { AgentState } from './agents/agentState.ts';
import { UNDATED } from './agents/agentState.ts';
import { openRequests } from './decisions/pageRequests.ts';
import type { BusEvent, Input, Sighting } from './input.ts';
import { BusReducer } from './reducer.ts';
import { statusOf } from './tasks/step.ts';
import { landmarksOf, type Timeline } from './tasks/timeline.ts';

/** What decides the fate of an input from before the span. */
interface Context {
  /** The reducer at the span's start. */
  start: BusReducer;
  /** The threads that go on in the span. */
  threads: Set<string>;
  /** The ids of the events on those threads that their tasks rest on. */
  steps: Set<string>;
}

/**
 * A span starts from the agents as they stood, the sessions at work, and the threads that go on. Of
 * such a thread it keeps whole what a request rests on, and in part the steps that its task does.
 */
export function excerpt(inputs: Arrival<Input>[], { from, to, config }: Span): Arrival<Input>[] {
  const earlier = inputs.filter(({ at }) => at < from);
  const within = inputs.filter(({ at }) => at >= from);
  const [first] = earlier;
  if (first === undefined) return within;

  const create = (board: Board): BusReducer => new BusReducer(config, board, openRequests);
  const start = momentAt(from, earlier, create);
  const end = momentAt(to, inputs, create);
  const { roster, timelines, hooked } = start.reducer;

  const threads = new Set([
    ...currentDecisions(start.board, end.board, from).map(({ id }) => id),
    ...currentTasks(start.board, end.board).map(({ id }) => id),
  ]);

  const steps = new Set([...threads].flatMap((id) => neededSteps(timelines.get(id))));

  // A reply may find its thread only through its parent.
  for (const { input } of within) {
    const isReply = input.kind === 'event' && input.parent === input.thread;
    if (isReply && threads.has(timelines.timelineIdOf(input))) steps.add(input.thread);
  }

  const kept = earlier.flatMap((each) => keep(each, { start: start.reducer, threads, steps }));
  const agents = roster.all().map(sightingOf);
  const names = agents.map(({ party }) => ({ party, at: null, traits: {} }));

  const sessionIds = new Set(currentSessions(start.board, end.board, from).map(({ id }) => id));
  const sessions = [...sessionIds].flatMap((id) => hooked.carried(id) ?? []);

  return [
    // The rules need to know which agent an instance belongs to before they judge its requests.
    { at: first.at, input: { kind: 'roster', agents: names } },
    ...kept,
    { at: from - 1, input: { kind: 'roster', agents } },
    ...sessions.map((input) => ({ at: from - 1, input })),
    ...within,
  ];
}

function keep(arrival: Arrival<Input>, context: Context): Arrival<Input>[] {
  const { input } = arrival;
  const { start, threads, steps } = context;
  const whole = (isNeeded: boolean): Arrival<Input>[] => (isNeeded ? [arrival] : []);

  switch (input.kind) {
    case 'event': {
      const request = start.requests.ofEvent(input.id);
      if (request) return whole(threads.has(request.thread));

      const timeline = start.timelines.get(start.timelines.timelineIdOf(input));
      if (!timeline || !threads.has(timeline.id)) return [];

      // An answer may come ahead of its request.
      if (input.answer && start.mustKeep(input)) return [arrival];

      return steps.has(input.id)
        ? [{ ...arrival, input: partOf(input, timeline), partial: true }]
        : [];
    }
    case 'command': {
      const draft = { ...input.draft, instruction: '' };
      return threads.has(input.thread) ? [{ ...arrival, input: { ...input, draft } }] : [];
    }
    case 'unreadable':
      return whole(threads.has(input.thread));
    case 'approval':
      return whole(threads.has(input.id));
    case 'attempt':
      return whole(threads.has(input.event?.thread ?? input.decision));
    case 'alarm-acknowledged':
      return whole(threads.has(input.decision));
    case 'guardrails':
    case 'directory':
    case 'graph':
      return whole(start.mustKeep(input));
    case 'roster':
    case 'session':
    case 'position':
      return [];
  }
}

function neededSteps(timeline: Timeline | undefined): string[] {
  const steps = timeline?.steps ?? [];
  const needed = new Set([...Object.values(landmarksOf(steps)), steps.at(-1)]);

  return steps
    .filter((step) => needed.has(step) || step.request || step.type.startsWith('command.'))
    .map(({ id }) => id);
}

/** Who took a task how far, and when. All that was said goes, but why it is blocked or has failed. */
function partOf(event: BusEvent, timeline: Timeline): BusEvent {
  const { kind, id, shape, type, at, parent, action, source, target, project, flags, seq } = event;
  const { current, request: newest, title } = landmarksOf(timeline.steps);
  const status = statusOf(type);
  const explains = id === current?.id && ['blocked', 'failed', 'canceled'].includes(status ?? '');

  // The timeline compares what its requests asked. An id differs as well as a body does.
  const asked = event.request?.ask;
  const ask =
    asked?.body === newest?.request?.ask?.body ? asked : asked && { digest: id, body: '' };

  return {
    ...{ kind, id, shape, type, at, parent, action, source, target, project, flags, seq },
    thread: timeline.id,
    subject: event.request || id === title?.id ? event.subject : undefined,
    note: explains ? (event.note ?? event.proof?.[0]) : undefined,
    task: event.task && { ...event.task, title: id === title?.id ? event.task.title : undefined },
    request: event.request && { ...event.request, ask },
    answer: event.answer && {},
    original: '',
  };
}

function sightingOf(agent: AgentState): Sighting {
  return {
    party: {
      key: agent.key,
      name: agent.name.value,
      agentId: agent.agentId.value,
      type: agent.type.value,
      instance: agent.isInstance || undefined,
    },
    at: agent.seenAt === UNDATED ? null : agent.seenAt,
    traits: {
      recordId: agent.recordId.value,
      status: agent.status.value,
      runtime: agent.runtime.value,
      machine: agent.machine.value,
      version: agent.version.value,
      capabilities: agent.capabilities.value,
      receiptOnly: agent.receiptOnly.value,
    },
    heard: {
      gone: agent.gone.value === true,
      project: agent.project.value,
      actedAt: agent.doing.value === undefined ? undefined : Math.floor(agent.doing.at),
      clockFault: agent.clockFault.value || undefined,
      usedCurrentEnvelope: agent.usedCurrentEnvelope,
      usedLegacyEnvelope: agent.usedLegacyEnvelope,
    },
  };
}

import {
  agent,
  type Party,
  type SwarmEvent,
} from '../../mock-server/graymatter/events/envelope.ts';
import { events } from '../../mock-server/index.ts';

/** What the feeder's agents send. */
export type Load =
  /** Four in ten are heartbeats, five take ever new tasks through their lives, one is a commit. */
  | { kind: 'mixed'; agents: number }
  | { kind: 'heartbeats'; agents: number }
  /** Progress on so many tasks, in turn. Each report bears a mark that the probes look for. */
  | { kind: 'progress'; agents: number; tasks: number }
  /** New tasks, in a tree of three levels. */
  | { kind: 'tree' };

const EPICS = 20;
const STORIES = 240;

const LIFE = ['ready', 'started', 'progress', 'progress', 'completed'];

/** One task in this many fails. */
const FAILING = 20;

const PLANNER = agent('planner');
const WORKSPACE = { repo: 'acme/storefront', branch: 'main' };

export function markOf(serial: number): string {
  return `mark ${serial}.`;
}

/** `serial` counts every event that the feeder has made, and `index` those of this batch. */
export function eventOf(load: Load, serial: number, index: number): SwarmEvent {
  switch (load.kind) {
    case 'mixed':
      return mixed(serial, load.agents);
    case 'heartbeats':
      return events.heartbeat(worker(serial % load.agents));
    case 'progress':
      return events.event('task.progress', worker(serial % load.agents), {
        correlationId: `job-${serial % load.tasks}`,
        workspace: WORKSPACE,
        data: { title: markOf(serial), message: markOf(serial) },
      });
    case 'tree':
      return branch(index);
  }
}

/** It stays open for longer than any run. */
export function request(): SwarmEvent {
  return events.deployRequest({ ttlMs: 3_600_000 });
}

function worker(number: number): Party {
  return agent(`worker-${number}`, { capabilities: ['code.review', 'test.run'] });
}

function mixed(serial: number, agents: number): SwarmEvent {
  const round = Math.floor(serial / 10);
  const turn = serial % 10;
  const stage = LIFE[turn];
  const owner = worker(round % agents);

  if (stage !== undefined) {
    const fails = stage === 'completed' && round % FAILING === 0;

    return events.event(`task.${fails ? 'failed' : stage}`, stage === 'ready' ? PLANNER : owner, {
      correlationId: `job-${round}`,
      target: stage === 'ready' ? owner : undefined,
      workspace: WORKSPACE,
      data: { title: `Move module ${round} to the new API`, message: markOf(serial) },
    });
  }

  if (turn > LIFE.length) return events.heartbeat(worker((round * 4 + turn) % agents));

  return events.event('git.commit', owner, {
    correlationId: `job-${round}`,
    workspace: WORKSPACE,
    data: { commit: serial.toString(16).padStart(7, '0'), branch: `module-${round}` },
  });
}

function branch(index: number): SwarmEvent {
  const parent = index < EPICS + STORIES ? index % EPICS : EPICS + (index % STORIES);

  return events.event('task.ready', PLANNER, {
    correlationId: `job-${index}`,
    target: worker(index % 100),
    workspace: WORKSPACE,
    data: { title: `Move module ${index} to the new API` },
    metadata: index < EPICS ? undefined : { parentCorrelationId: `job-${parent}` },
  });
}

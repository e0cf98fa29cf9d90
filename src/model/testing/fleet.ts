import type { Agent } from '../agent.ts';
import type { Task } from '../task.ts';

/** A live agent, linked to its directory record. */
export function anAgent(id: string, changes: Partial<Agent> = {}): Agent {
  return {
    key: `graymatter:${id}`,
    id,
    source: 'graymatter',
    name: id,
    kind: null,
    project: null,
    presence: 'online',
    lastSeenAt: 1_000,
    doing: null,
    directory: { state: 'linked', claimedId: 'record-1', record: { id: 'record-1', name: id } },
    marks: [],
    capabilities: [],
    family: null,
    pulse: [],
    facts: [],
    offers: [],
    place: null,
    ...changes,
  };
}

/** A task that is ready, and that nobody has asked for or taken. */
export function aTask(id: string, changes: Partial<Task> = {}): Task {
  return {
    key: `graymatter:${id}`,
    id,
    source: 'graymatter',
    title: id,
    status: 'ready',
    reason: null,
    requester: null,
    assignee: null,
    parentKey: null,
    dependsOnKeys: [],
    project: null,
    thread: null,
    openedAt: 1_000,
    updatedAt: 1_000,
    steps: [],
    omittedSteps: 0,
    gates: [],
    command: null,
    facts: [],
    place: null,
    ...changes,
  };
}

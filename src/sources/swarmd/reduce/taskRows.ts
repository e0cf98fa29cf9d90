import { keyOf, knownFacts, type Party } from '../../../model/item.ts';
import type { Projected } from '../../../model/projection.ts';
import type { Task, TaskStep } from '../../../model/task.ts';
import { sessionPlace } from '../../../sessions/agentRow.ts';
import { claimState, isStanding, type ListedTask, type TaskClaim } from '../rest/state.ts';

/** A task's events from the stream. */
export interface TaskHistory {
  steps: TaskStep[];
  omitted: number;
  /** The run that is working on it now. */
  runSessionId: string | null;
}

interface TaskParts {
  projectId: string;
  name: string;
  project: string | null;
  list: ReadonlyMap<string, ListedTask>;
  claim: TaskClaim | undefined;
  history: TaskHistory | undefined;
}

export function taskId(projectId: string, name: string): string {
  return `${projectId}/${name}`;
}

export function taskKey(projectId: string, name: string): string {
  return keyOf('swarmd', taskId(projectId, name));
}

/** A project needs no task list: any name can be claimed, and is a task while the claim stands. */
export function taskRow(now: number, parts: TaskParts): Projected<Task> | null {
  const { projectId, name, list, history } = parts;
  const listed = list.get(name);
  const claim = parts.claim && isStanding(parts.claim) ? parts.claim : undefined;
  if (!listed && !claim) return null;

  const steps = history?.steps ?? [];
  const workspace = `/workspace?${new URLSearchParams({ project: projectId })}`;

  const row: Task = {
    key: taskKey(projectId, name),
    id: name,
    source: 'swarmd',
    title: listed?.title ? `${name} ${listed.title}` : name,
    ...standingOf({ ...parts, claim }, now),
    requester: null,
    assignee: assigneeOf(claim?.owner ?? listed?.claimedBy, history),
    parentKey: null,
    dependsOnKeys: dependenciesOf(listed, list).map((other) => taskKey(projectId, other)),
    project: parts.project,
    thread: taskId(projectId, name),
    openedAt: null,
    updatedAt: steps.at(-1)?.at ?? claim?.acquiredAt ?? null,
    steps: [...steps],
    omittedSteps: history?.omitted ?? 0,
    gates: listed?.gates.map(({ gate, verdict }) => ({ name: gate, verdict })) ?? [],
    command: null,
    facts: knownFacts([
      { label: 'In the task list', value: listed?.statusText },
      { label: 'Milestone', value: listed?.milestone },
      { label: 'Claim', value: claim && claimState(claim, now) },
      { label: 'Branch', value: claim?.branch, mono: true },
      { label: 'Worktree', value: claim?.worktree, mono: true },
    ]),
    place: history?.runSessionId
      ? sessionPlace(history.runSessionId)
      : { label: 'Open the workspace', route: workspace },
  };

  const held = claim !== undefined && claimState(claim, now) === 'held';
  return { row, recheckAt: held ? (claim.expiresAt ?? undefined) : undefined };
}

/** A dependency may name a milestone, as M2 stands for M2.1 and M2.2. */
function dependenciesOf(task: ListedTask | undefined, list: TaskParts['list']): string[] {
  return (task?.depends ?? []).flatMap((name) =>
    list.has(name) ? name : [...list.keys()].filter((other) => other.startsWith(`${name}.`)),
  );
}

function assigneeOf(
  owner: string | null | undefined,
  history: TaskHistory | undefined,
): Party | null {
  if (!owner) return null;

  const sessionId = history?.runSessionId;
  return sessionId ? { name: owner, agentKey: keyOf('swarmd', sessionId) } : { name: owner };
}

function standingOf(
  { name, list, claim, history }: TaskParts,
  now: number,
): Pick<Task, 'status' | 'reason'> {
  const listed = list.get(name);
  if (listed?.status === 'done') return { status: 'completed', reason: null };

  // The daemon calls such a task ready, but refuses to claim it while the old worktree exists.
  if (claim?.state === 'orphaned') {
    return { status: 'blocked', reason: `${claim.owner}'s claim ran out with work unfinished` };
  }

  if (claim && claimState(claim, now) === 'expired') {
    return { status: 'blocked', reason: `${claim.owner}'s claim has expired` };
  }

  const failedGate = listed?.gates.find(({ verdict }) => verdict === 'fail');
  if (failedGate) return { status: 'blocked', reason: `Gate ${failedGate.gate} failed` };

  if (listed?.status === 'active' || history?.runSessionId)
    return { status: 'started', reason: null };
  if (claim || listed?.claimedBy) return { status: 'assigned', reason: null };
  if (!listed || listed.ready) return { status: 'ready', reason: null };

  if (listed.status !== 'todo')
    return { status: 'blocked', reason: listed.statusText || listed.status };

  return listed.depends.length > 0
    ? { status: 'blocked', reason: `Depends on ${listed.depends.join(', ')}` }
    : { status: 'ready', reason: null };
}

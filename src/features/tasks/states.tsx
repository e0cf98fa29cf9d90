import type { ReactNode } from 'react';
import type { Decision } from '../../model/decision.ts';
import type { CommandProgress, Task, TaskStatus } from '../../model/task.ts';
import { type Look, StatusOf, toneOf } from '../../ui/Status.tsx';
import type { Tone } from '../../ui/tone.ts';
import { NeedsYou } from '../related/index.ts';

export const STATUSES: Record<TaskStatus, Look> = {
  ready: { label: 'Ready', signal: 'idle' },
  assigned: { label: 'Assigned', signal: 'busy' },
  started: { label: 'Started', signal: 'live' },
  blocked: { label: 'Blocked', signal: 'warning' },
  review: { label: 'In review', signal: 'busy' },
  completed: { label: 'Completed', signal: 'done' },
  canceled: { label: 'Canceled', signal: 'off' },
  failed: { label: 'Failed', signal: 'failed' },
};

export const COMMAND_STATES: Record<CommandProgress['state'], Look> = {
  sent: { label: 'Sent', signal: 'busy' },
  acknowledged: { label: 'Acknowledged', signal: 'live' },
  refused: { label: 'Refused', signal: 'failed' },
  unacknowledged: { label: 'Unacknowledged', signal: 'warning' },
  completed: { label: 'Completed', signal: 'done' },
  failed: { label: 'Failed', signal: 'failed' },
};

export interface TaskProps {
  task: Task;
  /** The oldest request that it waits on. */
  request: Decision | undefined;
}

/** A command that nobody answered is still `ready`, which would read as if all were well. */
function lookOf({ status, command }: Task): Look {
  return status === 'ready' && command?.state === 'unacknowledged'
    ? COMMAND_STATES.unacknowledged
    : STATUSES[status];
}

export function toneOfTask({ task, request }: TaskProps): Tone {
  return request ? 'attention' : toneOf(lookOf(task).signal);
}

export function TaskState({ task, request }: TaskProps): ReactNode {
  return request ? <NeedsYou request={request} /> : <StatusOf look={lookOf(task)} />;
}

/** Who holds it, and where: "Valklaw · app". */
export function describeHolder({ assignee, project }: Task): string {
  return [assignee ? assignee.name : 'Unassigned', project].filter(Boolean).join(' · ');
}

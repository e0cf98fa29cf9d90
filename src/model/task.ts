import type { Fact, Item, Party, Place } from './item.ts';

/** In the order of a task's life. */
export const TASK_STATUSES = [
  'ready',
  'assigned',
  'started',
  'blocked',
  'review',
  'completed',
  'canceled',
  'failed',
] as const;

export type TaskStatus = (typeof TASK_STATUSES)[number];

export interface TaskStep {
  id: string;
  at: number;
  /** The status that this step gave, if it gave one. */
  status: TaskStatus | null;
  label: string;
  by: Party | null;
  note: string | null;
  /** Links, object references or notes that were offered as evidence. */
  proof: string[];
  failed: boolean;
}

export interface Gate {
  name: string;
  verdict: 'pass' | 'fail' | null;
}

/** How far a command that wants an acknowledgement has come. */
export interface CommandProgress {
  state: 'sent' | 'acknowledged' | 'refused' | 'unacknowledged' | 'completed' | 'failed';
  attempts: number;
  /** It was sent from this console and may be sent again. */
  canRetry: boolean;
}

export interface Task extends Item {
  title: string;
  status: TaskStatus;
  /** Why it has this status: what blocks it, how it failed, or the backend's own word for it. */
  reason: string | null;
  requester: Party | null;
  assignee: Party | null;
  parentKey: string | null;
  dependsOnKeys: string[];
  project: string | null;
  /** The activity thread that tells its story. */
  thread: string | null;
  /** Null where the backend does not say. */
  openedAt: number | null;
  updatedAt: number | null;
  /** Oldest first. A source keeps a bounded number and counts the rest. */
  steps: TaskStep[];
  omittedSteps: number;
  gates: Gate[];
  command: CommandProgress | null;
  /** The workflow that it is part of, whose own topic can be followed. */
  workflowId?: string;
  facts: Fact[];
  place: Place | null;
}

export function isFinished(status: TaskStatus): boolean {
  return status === 'completed' || status === 'canceled' || status === 'failed';
}

/** Someone holds it and nothing stops it. */
export function isUnderWay(status: TaskStatus): boolean {
  return status === 'assigned' || status === 'started' || status === 'review';
}

export function taskRoute(key: string): string {
  return `/tasks/${encodeURIComponent(key)}`;
}

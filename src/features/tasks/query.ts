import { isUnderWay, TASK_STATUSES, type Task, type TaskStatus } from '../../model/task.ts';
import type { Waits } from '../related/index.ts';

/** What the URL asks of the tasks. A blank filter matches all; an unknown value, none. */
export interface TaskQuery {
  words: string[];
  statuses: TaskStatus[];
  source: string;
  project: string;
  /** The fleet key of whoever asked for a task or holds it. */
  agent: string;
  /** Only `you` matches anything. */
  needs: string;
}

export function parseTaskQuery(params: URLSearchParams): TaskQuery {
  const wanted = params.get('status');

  return {
    words: (params.get('q') ?? '').toLowerCase().split(/\s+/).filter(Boolean),
    statuses: TASK_STATUSES.filter(
      (status) => !wanted || status === wanted || (wanted === 'under-way' && isUnderWay(status)),
    ),
    source: params.get('source') ?? '',
    project: params.get('project') ?? '',
    agent: params.get('agent') ?? '',
    needs: params.get('needs') ?? '',
  };
}

/** The tasks that match, the newest first. */
export function selectTasks(tasks: readonly Task[], query: TaskQuery, waits: Waits): Task[] {
  return tasks
    .filter(
      (task) =>
        query.statuses.includes(task.status) &&
        (!query.source || task.source === query.source) &&
        (!query.project || task.project === query.project) &&
        (!query.agent || involves(task, query.agent)) &&
        (!query.needs || (query.needs === 'you' && waits.tasks.has(task.key))) &&
        hasWords(task, query.words),
    )
    .sort(newestFirst);
}

export function involves(task: Task, agentKey: string): boolean {
  return task.assignee?.agentKey === agentKey || task.requester?.agentKey === agentKey;
}

/** By when they were opened, which progress does not change. */
export function newestFirst(one: Task, other: Task): number {
  return (other.openedAt ?? 0) - (one.openedAt ?? 0) || (one.key < other.key ? -1 : 1);
}

function hasWords(task: Task, words: string[]): boolean {
  if (words.length === 0) return true;

  const { id, title, project, reason, requester, assignee } = task;
  const text = [id, title, project, reason, requester?.name, assignee?.name]
    .join('\n')
    .toLowerCase();

  return words.every((word) => text.includes(word));
}

import type { Task } from '../../model/task.ts';
import type { Waits } from '../related/index.ts';

export function isUrgent({ key, status }: Task, waits: Waits): boolean {
  return status === 'blocked' || waits.tasks.has(key);
}

/** A failure is not, since someone may have to act on it. */
export function isSettled({ status }: Task): boolean {
  return status === 'completed' || status === 'canceled';
}

/** The wanted tasks and those that they are part of, with the way to each urgent one first. */
export function chooseDrawn(
  tasks: Task[],
  waits: Waits,
  isWanted: (task: Task) => boolean,
): Task[] {
  const byKey = new Map(tasks.map((task) => [task.key, task]));
  const drawn = new Set<Task>();

  for (const start of [
    ...tasks.filter((task) => isUrgent(task, waits)),
    ...tasks.filter(isWanted),
  ]) {
    let task: Task | undefined = start;

    while (task && !drawn.has(task)) {
      drawn.add(task);
      task = byKey.get(task.parentKey ?? '');
    }
  }

  return [...drawn];
}

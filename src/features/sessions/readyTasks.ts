import type { Task } from '../../model/task.ts';

/** By the project's id, which a task's thread begins with. Two projects may share a name. */
export function readyTasksOf(tasks: readonly Task[], projectId: string | undefined): Task[] {
  return tasks.filter(
    ({ status, thread, id }) => status === 'ready' && thread === `${projectId}/${id}`,
  );
}

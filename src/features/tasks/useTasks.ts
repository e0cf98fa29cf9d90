import type { Task } from '../../model/task.ts';
import { useRows } from '../../store/rows.ts';

/** The graph and the board are rebuilt from all tasks, so they are at most this often. */
const REDRAW_EVERY_MS = 500;

export function useTasks(): Task[] {
  return useRows('tasks', { everyMs: REDRAW_EVERY_MS });
}

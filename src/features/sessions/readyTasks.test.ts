import { expect, it } from 'vitest';
import { readyTasksOf } from './readyTasks.ts';

it('keeps apart the tasks of two projects with one name', () => {
  const tasks = [
    { id: 'T1', thread: 'p1/T1', project: 'api', status: 'ready' },
    { id: 'T2', thread: 'p2/T2', project: 'api', status: 'ready' },
    { id: 'T3', thread: 'p1/T3', project: 'api', status: 'started' },
  ];

  expect(readyTasksOf(tasks, 'p1')).toEqual([tasks[0]]);
});

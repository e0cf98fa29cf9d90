import type { ReactNode } from 'react';
import type { Task } from '../../../model/task.ts';
import { plural } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { TaskList } from '../TaskList.tsx';
import { useTasks } from '../useTasks.ts';

/** The tasks above, below, before and after this one. */
export function Relatives({ task }: { task: Task }): ReactNode {
  const tasks = useTasks();
  const needed = new Set(task.dependsOnKeys);
  const dependencies = tasks.filter(({ key }) => needed.has(key));

  const groups = [
    { title: 'Part of', listed: tasks.filter(({ key }) => key === task.parentKey) },
    { title: 'Subtasks', listed: tasks.filter(({ parentKey }) => parentKey === task.key) },
    { title: 'Depends on', listed: dependencies, unknown: needed.size - dependencies.length },
    { title: 'Unblocks', listed: tasks.filter((other) => other.dependsOnKeys.includes(task.key)) },
  ].filter(({ listed, unknown = 0 }) => listed.length + unknown > 0);

  return groups.map(({ title, listed, unknown = 0 }) => (
    <Section key={title} title={title} level={3}>
      <TaskList tasks={listed} />
      {unknown > 0 && (
        <p className="pt-1 text-muted">{plural(unknown, 'task')} that its source does not list</p>
      )}
    </Section>
  ));
}

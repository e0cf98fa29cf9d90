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

  return (
    <>
      <Group title="Part of" tasks={tasks.filter(({ key }) => key === task.parentKey)} />
      <Group title="Subtasks" tasks={tasks.filter(({ parentKey }) => parentKey === task.key)} />
      <Group title="Depends on" tasks={dependencies} unknown={needed.size - dependencies.length} />
      <Group
        title="Unblocks"
        tasks={tasks.filter(({ dependsOnKeys }) => dependsOnKeys.includes(task.key))}
      />
    </>
  );
}

function Group({
  title,
  tasks,
  unknown = 0,
}: {
  title: string;
  tasks: Task[];
  unknown?: number;
}): ReactNode {
  if (tasks.length + unknown === 0) return null;

  return (
    <Section title={title} level={3}>
      <TaskList tasks={tasks} />
      {unknown > 0 && (
        <p className="pt-1 text-muted">{plural(unknown, 'task')} that its source does not list</p>
      )}
    </Section>
  );
}

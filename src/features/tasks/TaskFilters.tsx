import { type ReactNode, useMemo } from 'react';
import { TASK_STATUSES, type Task } from '../../model/task.ts';
import { useRows } from '../../store/rows.ts';
import { ChoiceFilter, FilterBar, FlagFilter } from '../../ui/filters.tsx';
import { STATUSES } from './states.tsx';
import { Workflows } from './Workflows.tsx';

const STATUS_CHOICES = new Map<string, string>([
  ['under-way', 'Under way'],
  ...TASK_STATUSES.map((status) => [status, STATUSES[status].label] as const),
]);

const PARTS = new Map([
  ['graph', 'Graph only'],
  ['board', 'Board only'],
]);

/** More than this cannot be picked from a menu. The search box and links still reach them. */
const MAX_CHOICES = 100;

export function TaskFilters({ tasks }: { tasks: Task[] }): ReactNode {
  const sources = new Map(useRows('links').map(({ id, name }) => [id, name]));
  const { agents, projects } = useMemo(() => choicesIn(tasks), [tasks]);

  return (
    <FilterBar searchLabel="Search tasks" action={<Workflows />}>
      <ChoiceFilter name="status" label="Status" unset="Any status" choices={STATUS_CHOICES} />
      <ChoiceFilter name="agent" label="Agent" unset="Any agent" choices={agents} />
      <ChoiceFilter name="project" label="Project" unset="Any project" choices={projects} />
      <ChoiceFilter name="source" label="Source" unset="Any source" choices={sources} />
      <ChoiceFilter name="show" label="Show" unset="Graph, board" choices={PARTS} />
      <FlagFilter name="needs" value="you" label="Needs you" />
    </FilterBar>
  );
}

function choicesIn(tasks: Task[]): Record<'agents' | 'projects', Map<string, string>> {
  const agents = new Map<string, string>();
  const projects = new Map<string, string>();

  for (const { requester, assignee, project } of tasks) {
    if (requester?.agentKey) agents.set(requester.agentKey, requester.name);
    if (assignee?.agentKey) agents.set(assignee.agentKey, assignee.name);
    if (project) projects.set(project, project);
  }

  return { agents: asMenu(agents), projects: asMenu(projects) };
}

function asMenu(labels: Map<string, string>): Map<string, string> {
  return new Map(
    [...labels].slice(0, MAX_CHOICES).sort(([, one], [, other]) => one.localeCompare(other)),
  );
}

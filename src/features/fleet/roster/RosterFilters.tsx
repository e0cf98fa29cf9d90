import { type ReactNode, useMemo } from 'react';
import type { Agent } from '../../../model/agent.ts';
import { useRows } from '../../../store/rows.ts';
import { ChoiceFilter, FilterBar, FlagFilter } from '../../../ui/filters.tsx';
import { DIRECTORY_STATES, PRESENCES } from '../states.tsx';

function labelsOf(states: Record<string, { label: string }>): [string, string][] {
  return Object.entries(states).map(([value, { label }]) => [value, label]);
}

const PRESENCE_CHOICES = new Map([['live', 'Live, working or waiting'], ...labelsOf(PRESENCES)]);
const DIRECTORY_CHOICES = new Map(labelsOf(DIRECTORY_STATES));

const SORT_CHOICES = new Map([
  ['name', 'By name'],
  ['directory', 'By directory'],
  ['seen', 'Last seen first'],
  ['-seen', 'Longest silent first'],
]);

export function RosterFilters({ agents }: { agents: Agent[] }): ReactNode {
  const sources = new Map(useRows('links').map(({ id, name }) => [id, name]));

  const marks = useMemo(() => marksAmong(agents), [agents]);

  return (
    <FilterBar searchLabel="Search agents">
      <ChoiceFilter name="presence" label="State" unset="Any state" choices={PRESENCE_CHOICES} />
      <ChoiceFilter
        name="directory"
        label="Directory"
        unset="Any record"
        choices={DIRECTORY_CHOICES}
      />
      <ChoiceFilter name="source" label="Source" unset="Any source" choices={sources} />
      <ChoiceFilter name="mark" label="Mark" unset="Any mark" choices={marks} />
      <ChoiceFilter
        name="sort"
        label="Order"
        unset="By state"
        choices={SORT_CHOICES}
        className="sm:hidden"
      />
      <FlagFilter name="needs" value="you" label="Needs you" />
    </FilterBar>
  );
}

function marksAmong(agents: Agent[]): Map<string, string> {
  const labels = new Map<string, string>();

  for (const { marks } of agents) {
    for (const { kind, label } of marks) labels.set(kind, label);
  }

  return labels;
}

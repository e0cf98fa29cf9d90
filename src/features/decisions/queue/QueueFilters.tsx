import type { ReactNode } from 'react';
import { useRows } from '../../../store/rows.ts';
import { Choice, FlagFilter } from '../../../ui/filters.tsx';
import { needsPerson } from './urgency.ts';

export function QueueFilters(): ReactNode {
  const waiting = useRows('decisions').filter(needsPerson);
  const sources = new Map(useRows('links').map(({ id, name }) => [id, name]));

  return (
    <search aria-label="Filter the queue" className="mb-1 grid grid-cols-2 gap-x-2 gap-y-1">
      <Choice hideLabel name="source" label="Source" unset="Any source" choices={sources} />
      <Choice
        hideLabel
        name="environment"
        label="Environment"
        unset="Any environment"
        choices={choicesOf(waiting.flatMap(({ environments }) => environments))}
      />
      <Choice
        hideLabel
        name="agent"
        label="Agent"
        unset="Any agent"
        choices={choicesOf(waiting.map(({ asker }) => asker.name))}
      />
      <FlagFilter name="can" value="answer" label="I can answer" />
    </search>
  );
}

function choicesOf(names: string[]): Map<string, string> {
  return new Map(names.toSorted().map((name) => [name, name]));
}

import { type ReactNode, useState } from 'react';
import { SESSION_STATES } from '../../../model/session.ts';
import { useReadOnly } from '../../../store/config.ts';
import { Button } from '../../../ui/Button.tsx';
import { ChoiceFilter, FilterBar } from '../../../ui/filters.tsx';
import { useQueryString } from '../../../ui/url.ts';
import { StartRun } from '../StartRun.tsx';
import { STATES } from '../states.tsx';
import type { ProjectGroup } from './lines.ts';

const STATE_CHOICES = new Map(SESSION_STATES.map((state) => [state, STATES[state].label]));

export function SessionFilters({ projects }: { projects: ProjectGroup[] }): ReactNode {
  const projectId = useQueryString().get('project') ?? '';
  const readOnly = useReadOnly();
  const [starting, setStarting] = useState(false);

  const projectChoices = new Map(projects.map(({ id, name }) => [id, name]));

  const start = !readOnly && (
    <Button small onClick={() => setStarting(true)}>
      Start a run
    </Button>
  );

  return (
    <>
      <FilterBar searchLabel="Search the sessions" action={start}>
        <ChoiceFilter name="project" label="Project" unset="Any project" choices={projectChoices} />
        <ChoiceFilter name="state" label="State" unset="Any state" choices={STATE_CHOICES} />
      </FilterBar>
      {starting && <StartRun projectId={projectId} onClose={() => setStarting(false)} />}
    </>
  );
}

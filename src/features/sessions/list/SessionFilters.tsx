import type { ReactNode } from 'react';
import { SESSION_STATES } from '../../../model/session.ts';
import { hasDaemon, useReadOnly, whyNoControl } from '../../../store/config.ts';
import { Button } from '../../../ui/Button.tsx';
import { ChoiceFilter, FilterBar } from '../../../ui/filters.tsx';
import { changeQueryString, useQueryString } from '../../../ui/url.ts';
import { PRESENCES } from '../../fleet/index.ts';
import { StartRun } from '../StartRun.tsx';
import type { ProjectGroup } from './lines.ts';

const STATE_CHOICES = new Map(SESSION_STATES.map((state) => [state, PRESENCES[state].label]));

export function SessionFilters({ projects }: { projects: ProjectGroup[] }): ReactNode {
  const params = useQueryString();
  const mayStart = !useReadOnly() && hasDaemon();

  const projectChoices = new Map(projects.map(({ id, name }) => [id, name]));

  const start = mayStart && (
    <Button small offBecause={whyNoControl()} onClick={() => changeQueryString({ start: '1' })}>
      Start a run
    </Button>
  );

  return (
    <>
      <FilterBar searchLabel="Search the sessions" action={start}>
        <ChoiceFilter name="project" label="Project" unset="Any project" choices={projectChoices} />
        <ChoiceFilter name="state" label="State" unset="Any state" choices={STATE_CHOICES} />
      </FilterBar>
      {params.has('start') && mayStart && (
        <StartRun
          projectId={params.get('project') ?? ''}
          onClose={() => changeQueryString({ start: null }, { replace: true })}
        />
      )}
    </>
  );
}

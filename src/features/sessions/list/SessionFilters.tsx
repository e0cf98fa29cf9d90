import { type ReactNode, useState } from 'react';
import { SESSION_STATES } from '../../../model/session.ts';
import { useReadOnly } from '../../../store/config.ts';
import { Button } from '../../../ui/Button.tsx';
import { Select, TextField } from '../../../ui/fields.tsx';
import { changeQueryString, useQueryString } from '../../../ui/url.ts';
import { StartRun } from '../StartRun.tsx';
import { STATES } from '../states.tsx';
import type { ProjectGroup } from './lines.ts';

export function SessionFilters({ projects }: { projects: ProjectGroup[] }): ReactNode {
  const params = useQueryString();
  const readOnly = useReadOnly();
  const [starting, setStarting] = useState(false);
  const projectId = params.get('project') ?? '';

  return (
    <div className="mb-2 flex flex-wrap items-center gap-2">
      <TextField
        hideLabel
        type="search"
        label="Search the sessions"
        placeholder="Search by title, branch, model or id"
        className="grow basis-64"
        value={params.get('q') ?? ''}
        onChange={({ target }) => changeQueryString({ q: target.value }, { replace: true })}
      />

      <Select
        hideLabel
        label="Project"
        className="flex-1 basis-32 sm:max-w-52"
        value={projectId}
        onChange={({ target }) => changeQueryString({ project: target.value })}
      >
        <option value="">All projects</option>
        {projects.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>

      <Select
        hideLabel
        label="State"
        className="flex-1 basis-32 sm:max-w-40"
        value={params.get('state') ?? ''}
        onChange={({ target }) => changeQueryString({ state: target.value })}
      >
        <option value="">Any state</option>
        {SESSION_STATES.map((state) => (
          <option key={state} value={state}>
            {STATES[state].label}
          </option>
        ))}
      </Select>

      {!readOnly && <Button onClick={() => setStarting(true)}>Start a run</Button>}
      {starting && <StartRun projectId={projectId} onClose={() => setStarting(false)} />}
    </div>
  );
}

import { type FormEvent, type ReactNode, useId, useState } from 'react';
import { useLocation } from 'wouter';
import { sessionRoute } from '../../model/session.ts';
import {
  PERMISSION_MODES,
  type Project,
  type RunDraft,
  useProjects,
  useStartRun,
} from '../../store/daemon/runs.ts';
import { useRows } from '../../store/rows.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Fetched } from '../../ui/Fetched.tsx';
import { Options, Select, TextArea, TextField } from '../../ui/fields.tsx';
import { Caution, Empty, Problem } from '../../ui/states.tsx';
import { readyTasksOf } from './readyTasks.ts';

interface StartRunProps {
  /** The project to offer first, or blank. */
  projectId: string;
  onClose: () => void;
}

export function StartRun(props: StartRunProps): ReactNode {
  const projects = useProjects();

  return (
    <Dialog title="Start a run" onClose={props.onClose}>
      <Fetched query={projects} what="the projects">
        {(listed) =>
          listed.length > 0 ? (
            <RunForm projects={listed} {...props} />
          ) : (
            <Empty>
              The daemon knows no project yet. It learns of one when an agent works in it.
            </Empty>
          )
        }
      </Fetched>
      {!projects.data?.length && <Button onClick={props.onClose}>Cancel</Button>}
    </Dialog>
  );
}

function RunForm({
  projects,
  projectId,
  onClose,
}: StartRunProps & { projects: Project[] }): ReactNode {
  const [, navigate] = useLocation();
  const start = useStartRun();
  const [chosenId, setChosenId] = useState(projectId);
  const [mode, setMode] = useState('');
  const project = projects.find(({ id }) => id === chosenId) ?? projects[0];
  const taskListId = useId();

  const readyTasks = readyTasksOf(useRows('tasks'), project?.id);

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (start.isPending) return;

    start.mutate(draftOf(new FormData(event.currentTarget)), {
      // In the form's place, so that Back does not offer to start it again.
      onSuccess: (run) => navigate(sessionRoute(run.sessionId), { replace: true }),
    });
  }

  return (
    <form onSubmit={submit} className="grid gap-3 sm:grid-cols-2">
      <p className="text-muted sm:col-span-2">
        The daemon claims the task, makes a worktree for it, and starts Claude Code there.
      </p>

      <Select
        name="projectId"
        label="Project"
        value={project?.id}
        onChange={({ target }) => setChosenId(target.value)}
      >
        <Options of={projects.map(({ id, name, root }) => [id, `${name} (${root})`])} />
      </Select>

      <TextField mono required name="task" label="Task" list={taskListId} />
      <datalist id={taskListId}>
        <Options of={new Map(readyTasks.map(({ id, title }) => [id, title]))} />
      </datalist>

      <TextArea required name="prompt" label="Prompt" rows={5} className="sm:col-span-2" />
      <TextField mono name="model" label="Model" placeholder="Default" />

      <Select
        name="permissionMode"
        label="Permission mode"
        value={mode}
        onChange={({ target }) => setMode(target.value)}
      >
        <option value="">Default</option>
        <Options of={PERMISSION_MODES.map((name) => [name, name])} />
      </Select>

      <TextField name="maxTurns" label="Most turns" type="number" min={1} placeholder="No limit" />
      <TextField mono name="owner" label="Claim it as" placeholder="dashboard" />

      {mode === 'bypassPermissions' && (
        <Caution className="sm:col-span-2">In this mode the agent does not stop to ask.</Caution>
      )}
      {start.error && <Problem className="sm:col-span-2">{start.error.message}</Problem>}

      <div className="flex justify-between gap-3 sm:col-span-2">
        <Button onClick={onClose}>{start.isPending ? 'Close' : 'Cancel'}</Button>
        <Button type="submit" tone="good" offBecause={start.isPending && 'The run is starting.'}>
          Start
        </Button>
      </div>
    </form>
  );
}

function draftOf(form: FormData): RunDraft {
  const field = (name: keyof RunDraft): string => String(form.get(name) ?? '').trim();

  return {
    projectId: field('projectId'),
    task: field('task'),
    prompt: field('prompt'),
    owner: field('owner') || undefined,
    model: field('model') || undefined,
    permissionMode: field('permissionMode') || undefined,
    maxTurns: Number(field('maxTurns')) || undefined,
  };
}

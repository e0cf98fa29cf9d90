import type { ReactNode } from 'react';
import type { CommandProgress, Task } from '../../model/task.ts';
import { useReadOnly } from '../../store/config.ts';
import { useAction } from '../../store/mutations.ts';
import { Button } from '../../ui/Button.tsx';
import { Status } from '../../ui/Status.tsx';
import { Problem } from '../../ui/states.tsx';
import { COMMAND_STATES } from './states.tsx';

const MEANINGS: Partial<Record<CommandProgress['state'], string>> = {
  sent: 'The agent has not answered yet.',
  acknowledged: 'The agent accepted the command, and has not reported it done.',
  unacknowledged: 'No answer came in time. The agent may still have received it.',
};

/** How far a command has come, and the way to send it again. */
export function CommandState({ task }: { task: Task }): ReactNode {
  const retry = useAction(task.source);
  const readOnly = useReadOnly();
  if (task.command === null) return null;

  const { state, attempts, canRetry } = task.command;
  const { label, signal } = COMMAND_STATES[state];

  return (
    <div className="flex flex-wrap items-center justify-between gap-2">
      <div role="status" className="min-w-0 flex-[1_1_12rem]">
        <Status signal={signal}>
          {label}
          {attempts > 1 && `, attempt ${attempts}`}
        </Status>
        <p className="wrap-anywhere text-muted">{MEANINGS[state] ?? task.reason}</p>
      </div>

      {canRetry && !readOnly && (
        <Button
          small
          offBecause={retry.isPending && 'Sending.'}
          onClick={() => retry.mutate({ type: 'retry-command', taskId: task.id })}
        >
          Retry
        </Button>
      )}
      {canRetry && retry.error && <Problem className="w-full">{retry.error.message}</Problem>}
    </div>
  );
}

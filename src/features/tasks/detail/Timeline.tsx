import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { Task, TaskStep } from '../../../model/task.ts';
import { Evidence } from '../../../ui/Evidence.tsx';
import { formatAge, formatClock, formatDateTime, plural } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { type Signal, Status } from '../../../ui/Status.tsx';
import { Empty } from '../../../ui/states.tsx';
import { STATUSES } from '../states.tsx';

export function Timeline({ task: { steps, omittedSteps } }: { task: Task }): ReactNode {
  return (
    <Section
      title="Timeline"
      level={3}
      detail={omittedSteps > 0 ? `${plural(omittedSteps, 'step')} not kept` : undefined}
    >
      {steps.length === 0 ? (
        <Empty>Its source gives no history for it.</Empty>
      ) : (
        <ol aria-label="Timeline">
          {steps.map((step, index) => (
            <Step key={step.id} step={step} previous={steps[index - 1]} />
          ))}
        </ol>
      )}
    </Section>
  );
}

function Step({ step, previous }: { step: TaskStep; previous: TaskStep | undefined }): ReactNode {
  const { at, label, by, note, proof, failed } = step;

  return (
    <li className="group grid grid-cols-[auto_minmax(0,1fr)_auto] gap-x-3">
      <span title={formatDateTime(at)} className="font-mono text-muted">
        {formatClock(at)}
      </span>
      <p className="wrap-anywhere">
        <Status signal={signalOf(step)}>
          {label}{' '}
          {by && !label.includes(by.name) && (
            <span className="text-muted">
              by <bdi>{by.name}</bdi>
            </span>
          )}
        </Status>
      </p>
      <span className="text-muted">{previous && `+${formatAge(at - previous.at)}`}</span>

      <div className="col-span-2 col-start-2 ml-1.5 min-h-3 border-rule border-l-2 pb-2 pl-3 group-last:border-transparent">
        {note && (
          <p className={clsx('wrap-anywhere whitespace-pre-wrap', failed && 'text-bad')}>{note}</p>
        )}
        {[...new Set(proof)].map((text) => (
          <p key={text}>
            <span className="text-muted">Proof:</span> <Evidence text={text} />
          </p>
        ))}
      </div>
    </li>
  );
}

function signalOf({ failed, status }: TaskStep): Signal {
  if (failed) return 'failed';
  return status === null ? 'idle' : STATUSES[status].signal;
}

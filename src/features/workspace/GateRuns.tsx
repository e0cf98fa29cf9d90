import type { ReactNode } from 'react';
import { isStanding, useGates } from '../../store/daemon/workspace.ts';
import { Evidence } from '../../ui/Evidence.tsx';
import { Fetched } from '../../ui/Fetched.tsx';
import { plural } from '../../ui/format.ts';
import { Status } from '../../ui/Status.tsx';
import { type GateStatus, gatesOf } from './gates.ts';
import { Part } from './layout/Part.tsx';
import { Row, Rows } from './layout/Rows.tsx';
import { Details, When } from './layout/words.tsx';
import type { PartProps } from './scope.ts';

const VERDICTS = {
  pass: { word: 'passed', signal: 'done' },
  fail: { word: 'failed', signal: 'failed' },
  none: { word: 'not run', signal: 'idle' },
} as const;

/** Each task that has had a gate run on it, or is claimed and has some to pass. */
export function GateRuns({ workspace, scope }: PartProps): ReactNode {
  const claims = workspace.claims.filter(isStanding);

  return (
    <Part name="gates" title="Gates">
      <Fetched query={useGates(scope.projectIds)} what="the gates">
        {(byProject) => {
          const tasks = [...byProject].flatMap(([projectId, gates]) => {
            const claimed = claims.filter((claim) => claim.projectId === projectId);
            const concerned = gates.required.length > 0 ? [...gates.runs, ...claimed] : gates.runs;

            return [...new Set(concerned.map(({ task }) => task))].map((task) => ({
              projectId,
              task,
              gates,
            }));
          });

          return (
            <Rows items={tasks} empty="No gate has been run.">
              {({ projectId, task, gates }) => (
                <Row
                  key={`${projectId}/${task}`}
                  title={task}
                  status={<span className="text-muted">{scope.nameOf(projectId)}</span>}
                >
                  {gatesOf(gates, task).map((gate) => (
                    <GateLine key={gate.name} task={task} gate={gate} />
                  ))}
                </Row>
              )}
            </Rows>
          );
        }}
      </Fetched>
    </Part>
  );
}

function GateLine({ task, gate }: { task: string; gate: GateStatus }): ReactNode {
  const { name, latest, earlierFailures } = gate;
  const verdict = latest?.verdict ?? 'none';
  const { word, signal } = VERDICTS[verdict];

  return (
    <div data-gate={`${task}/${name}`} data-state={verdict} className="flex flex-wrap gap-x-3">
      <Status signal={signal}>
        <bdi>{name}</bdi> {word}
      </Status>
      {latest && (
        <Details
          items={[
            latest.rubric,
            latest.evidence && <Evidence key="evidence" text={latest.evidence} />,
            <When key="at" at={latest.createdAt} />,
            earlierFailures > 0 && `after ${plural(earlierFailures, 'failure')}`,
          ]}
        />
      )}
    </div>
  );
}

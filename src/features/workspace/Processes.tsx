import type { ReactNode } from 'react';
import { whyNoControl } from '../../store/config.ts';
import { type Process, useStopProcess } from '../../store/daemon/workspace.ts';
import { Confirm } from '../../ui/Dialog.tsx';
import { Opener } from '../../ui/Opener.tsx';
import { Verbatim } from '../../ui/Verbatim.tsx';
import { Part } from './layout/Part.tsx';
import { Row, Rows } from './layout/Rows.tsx';
import { Code, Details, SessionLink, When } from './layout/words.tsx';
import type { PartProps } from './scope.ts';

export function Processes({ workspace, scope }: PartProps): ReactNode {
  return (
    <Part name="processes" title="Processes">
      <Rows items={workspace.processes.filter(scope.includes)} empty="No process is registered.">
        {(running) => (
          <Row
            key={`${running.pid}@${running.startedAt}`}
            data-process={running.name}
            title={running.name}
            status={<Code text={running.cmd} />}
            actions={
              <Opener label="Stop" offBecause={whyNoControl()} subject={running.name}>
                {(close) => <StopProcess running={running} onClose={close} />}
              </Opener>
            }
          >
            <Details
              items={[
                scope.nameOf(running.projectId),
                running.owner,
                `pid ${running.pid}`,
                running.port !== null && `port ${running.port}`,
                <When key="start" label="started" at={running.startedAt} />,
                running.sessionId && <SessionLink key="session" id={running.sessionId} />,
              ]}
            />
          </Row>
        )}
      </Rows>
    </Part>
  );
}

function StopProcess({ running, onClose }: { running: Process; onClose: () => void }): ReactNode {
  const { name, pid, owner, cmd, cwd } = running;
  const stop = useStopProcess(running);

  return (
    <Confirm
      destructive
      title="Stop this process?"
      action="Stop"
      error={stop.error?.message}
      underWay={stop.isPending && 'Stopping takes up to three seconds.'}
      onConfirm={() => stop.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>
        This ends <bdi className="font-bold">{name}</bdi> (process {pid}), which <bdi>{owner}</bdi>{' '}
        started in <Code text={cwd} />. It is killed if it has not exited after three seconds.
      </p>
      <Verbatim text={cmd} />
    </Confirm>
  );
}

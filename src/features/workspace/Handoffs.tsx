import type { ReactNode } from 'react';
import { useHandoffs } from '../../store/daemon/workspace.ts';
import { Facts } from '../../ui/Facts.tsx';
import { Fetched } from '../../ui/Fetched.tsx';
import { Part } from './layout/Part.tsx';
import { Row, Rows } from './layout/Rows.tsx';
import { Details, When } from './layout/words.tsx';
import type { Scope } from './scope.ts';

export function Handoffs({ scope }: { scope: Scope }): ReactNode {
  return (
    <Part name="handoffs" title="Handoffs">
      <Fetched query={useHandoffs(scope.projectIds)} what="the handoffs">
        {(byProject) => {
          const handoffs = [...byProject]
            .flatMap(([projectId, listed]) => listed.map((handoff) => ({ ...handoff, projectId })))
            .sort((one, other) => (other.createdAt ?? 0) - (one.createdAt ?? 0));

          return (
            <Rows items={handoffs} empty="No task has been handed off.">
              {({ projectId, task, by, createdAt, done, remaining, files, verify }) => (
                <Row key={`${projectId}/${task}@${createdAt}`} data-handoff={task} title={task}>
                  <Details
                    items={[scope.nameOf(projectId), by, <When key="at" at={createdAt} />]}
                  />
                  <Facts
                    facts={[
                      { label: 'Done', value: done },
                      { label: 'Remaining', value: remaining },
                      { label: 'Files', value: files.join(', ') || null, mono: true },
                      { label: 'Verify', value: verify, mono: true },
                    ]}
                  />
                </Row>
              )}
            </Rows>
          );
        }}
      </Fetched>
    </Part>
  );
}

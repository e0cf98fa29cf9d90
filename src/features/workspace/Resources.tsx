import type { ReactNode } from 'react';
import { whyNoControl } from '../../store/config.ts';
import { type Resource, useReleaseResource } from '../../store/daemon/workspace.ts';
import { Confirm } from '../../ui/Dialog.tsx';
import { Opener } from '../../ui/Opener.tsx';
import { Part } from './layout/Part.tsx';
import { Row, Rows } from './layout/Rows.tsx';
import { Details, When } from './layout/words.tsx';
import type { PartProps } from './scope.ts';

export function Resources({ workspace, scope }: PartProps): ReactNode {
  return (
    <Part name="resources" title="Resources">
      <Rows items={workspace.resources.filter(scope.includes)} empty="No resource is held.">
        {(resource) => {
          const { name, projectId, owner, port, pid, expiresAt } = resource;
          const untilExit = pid !== null && `while process ${pid} lives`;

          return (
            <Row
              key={`${projectId}/${name}/${owner}`}
              data-resource={name}
              title={name}
              status={port !== null && `port ${port}`}
              actions={
                <Opener label="Release" offBecause={whyNoControl()} subject={name}>
                  {(close) => <ReleaseResource resource={resource} onClose={close} />}
                </Opener>
              }
            >
              <Details
                items={[
                  scope.nameOf(projectId),
                  owner,
                  expiresAt === null ? (
                    untilExit
                  ) : (
                    <When key="lease" label="expires" at={expiresAt} />
                  ),
                ]}
              />
            </Row>
          );
        }}
      </Rows>
    </Part>
  );
}

function ReleaseResource({
  resource,
  onClose,
}: {
  resource: Resource;
  onClose: () => void;
}): ReactNode {
  const { name, owner, port, pid } = resource;
  const release = useReleaseResource(resource);

  return (
    <Confirm
      destructive
      title="Release this resource?"
      action="Release"
      basis={JSON.stringify([owner, port, pid])}
      error={release.error?.message}
      underWay={release.isPending && 'Releasing.'}
      onConfirm={() => release.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>
        This takes <bdi className="font-bold">{name}</bdi> from <bdi>{owner}</bdi>, who may still be
        using it. Any agent can then take it.
      </p>
      {port !== null && <p>Holding it will no longer protect port {port} from other agents.</p>}
      {pid !== null && <p>Process {pid} keeps running.</p>}
    </Confirm>
  );
}

import { type ReactNode, useState } from 'react';
import { useReadOnly } from '../../store/config.ts';
import {
  type Incident,
  MAX_INCIDENTS,
  useAcknowledgeIncidents,
  useIncidents,
  useOpenIncidents,
} from '../../store/daemon/incidents.ts';
import { Confirm } from '../../ui/Dialog.tsx';
import { Fetched } from '../../ui/Fetched.tsx';
import { formatCount, plural } from '../../ui/format.ts';
import { Opener } from '../../ui/Opener.tsx';
import { Caution } from '../../ui/states.tsx';
import { IncidentRow } from './IncidentRow.tsx';
import { Part } from './layout/Part.tsx';
import { Rows } from './layout/Rows.tsx';
import type { PartProps, Scope } from './scope.ts';

/** The open ones, and below them those lately acknowledged. */
export function Incidents(props: PartProps): ReactNode {
  const { scope } = props;
  const open = useOpenIncidents(scope.projectId);
  const recent = useIncidents(scope.projectId).data ?? [];
  const count = describeOpenCount(open.data, props);
  const readOnly = useReadOnly();

  const all = !readOnly && Boolean(open.data?.length) && (
    <Opener label="Acknowledge all" subject="incidents">
      {(close) => <AcknowledgeAll scope={scope} open={open.data ?? []} onClose={close} />}
    </Opener>
  );

  return (
    <Part name="incidents" title="Incidents" detail={count && `${count} open`} aside={all}>
      <Fetched query={open} what="the incidents">
        {(listed) => {
          // The two lists are read apart, so for a moment an incident can be in both.
          const openSeqs = new Set(listed.map(({ seq }) => seq));
          const closed = recent.filter(({ seq, acked }) => acked !== null && !openSeqs.has(seq));

          return (
            <>
              {listed.length >= MAX_INCIDENTS && (
                <Caution>Only the newest {MAX_INCIDENTS} open incidents are listed.</Caution>
              )}
              <Rows items={[...listed, ...closed]} empty="No incidents.">
                {(incident) => (
                  <IncidentRow
                    key={incident.seq}
                    incident={incident}
                    project={scope.nameOf(incident.projectId)}
                  />
                )}
              </Rows>
            </>
          );
        }}
      </Fetched>
    </Part>
  );
}

/** The list is capped, and the daemon's own count is only of every project together. */
export function describeOpenCount(
  open: Incident[] | undefined,
  { workspace, scope }: PartProps,
): string | null {
  if (open === undefined) return null;
  if (open.length < MAX_INCIDENTS) return formatCount(open.length);

  return scope.projectId === null ? formatCount(workspace.openIncidents) : `${MAX_INCIDENTS}+`;
}

function AcknowledgeAll(props: { scope: Scope; open: Incident[]; onClose: () => void }): ReactNode {
  const { scope, open, onClose } = props;
  const acknowledge = useAcknowledgeIncidents();
  const [counted] = useState(() => open.map(({ seq }) => seq));

  return (
    <Confirm
      title="Acknowledge all?"
      action="Acknowledge all"
      error={acknowledge.error?.message}
      underWay={acknowledge.isPending && 'Acknowledging.'}
      onConfirm={() => acknowledge.mutate(counted, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>
        This marks {plural(counted.length, 'open incident')} of{' '}
        <bdi className="font-bold">
          {scope.projectId === null ? 'every project' : scope.nameOf(scope.projectId)}
        </bdi>{' '}
        as seen: those that were listed when you opened this. It cannot be undone, and it answers no
        request.
      </p>
    </Confirm>
  );
}

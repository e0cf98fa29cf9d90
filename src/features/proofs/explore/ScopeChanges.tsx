import { type ReactNode, useMemo } from 'react';
import type { Hop } from '../../../chio/records/swarm.ts';
import { type GrantTerms, type ScopeChange, scopeChanges } from '../../../chio/scopeChanges.ts';
import { Isolated } from '../../../ui/Isolated.tsx';
import { Status } from '../../../ui/Status.tsx';
import { Caution, Empty } from '../../../ui/states.tsx';
import { type Column, Table } from '../Table.tsx';

/** Comparing grants takes quadratic time and the bundle may be unverified, so size is capped. */
const MAX_COMPARED_LENGTH = 200_000;

const CHANGES: Record<ScopeChange['change'], ReactNode> = {
  same: <span className="text-muted">Same</span>,
  narrowed: 'Narrowed',
  dropped: 'Dropped',
  widened: <Status signal="failed">Wider than the parent’s</Status>,
  added: <Status signal="failed">Outside the parent’s scope</Status>,
};

const COLUMNS: Column<ScopeChange>[] = [
  { title: 'Grant', cell: ({ kind }) => kind },
  { title: 'Parent', cell: ({ parent }) => <Terms grant={parent} /> },
  { title: 'Child', cell: ({ child }) => <Terms grant={child} /> },
  { title: 'Change', cell: ({ change }) => CHANGES[change] },
];

export function ScopeChanges({ proof }: { proof: Hop['scopeSubsetProof'] }): ReactNode {
  const { normalizedParentScope: parent, normalizedChildScope: child } = proof;
  const isTooLong = parent.length + child.length > MAX_COMPARED_LENGTH;
  const changes = useMemo(
    () => (isTooLong ? null : scopeChanges(parent, child)),
    [isTooLong, parent, child],
  );

  if (isTooLong)
    return <Caution>These scopes are too long to compare here. Open the file.</Caution>;
  if (!changes) return <Caution>One of this hop’s scopes cannot be read. Open the file.</Caution>;
  if (changes.length === 0) return <Empty>Neither scope grants anything.</Empty>;

  return <Table label="What this hop changes" rows={changes} columns={COLUMNS} />;
}

function Terms({ grant }: { grant: GrantTerms | null }): ReactNode {
  if (!grant) return <span className="text-muted">none</span>;

  return (
    <>
      <Isolated className="font-mono" text={grant.name} />{' '}
      <Isolated className="text-muted" text={grant.terms.join(' · ')} />
    </>
  );
}

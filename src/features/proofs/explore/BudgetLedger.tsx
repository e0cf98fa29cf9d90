import type { ReactNode } from 'react';
import type { Allocation, Rollup, TerminalReceipt } from '../../../chio/records/swarm.ts';
import { rollUp, UNIT_FIELDS } from '../../../chio/swarm/units.ts';
import { Facts } from '../../../ui/Facts.tsx';
import { Status } from '../../../ui/Status.tsx';
import { Caution, Empty } from '../../../ui/states.tsx';
import { Table } from '../Table.tsx';
import { formatUnits } from '../wording.ts';
import type { Result } from '../workbench.ts';
import { largestOf, UnitsBar, unitsInWords } from './UnitsBar.tsx';

interface Reconciliation {
  dimension: string;
  allocated: Rollup | undefined;
  reported: Rollup | undefined;
}

export function BudgetLedger({ result }: { result: Result }): ReactNode {
  const { pool, terminals } = result.swarm;
  if (!pool) return <Empty>No budget pool could be read from this bundle.</Empty>;

  const { allocations } = pool.record;
  const largest = largestOf(allocations.map(({ maxUnits }) => maxUnits));
  const reconciled = terminals.flatMap(({ record }) => reconcile(allocations, record));

  return (
    <div className="flex flex-col gap-4">
      <div>
        <Table
          label="Allocations"
          rows={allocations}
          columns={[
            { title: 'Task', mono: true, cell: ({ taskId }) => taskId },
            { title: 'Limit', cell: (row) => `${formatUnits(row.maxUnits)} ${row.dimensionId}` },
            { title: 'Share', cell: (row) => <UnitsBar units={row} scale={largest} /> },
            { title: 'Units', cell: unitsInWords },
          ]}
        />
      </div>

      {terminals.length === 0 ? (
        <Caution>There is no terminal receipt to reconcile with.</Caution>
      ) : (
        <Table
          label="Allocations against the terminal rollup"
          rows={reconciled}
          columns={[
            { title: 'Dimension', mono: true, cell: ({ dimension }) => dimension },
            { title: 'Allocated', cell: ({ allocated }) => inWords(allocated) },
            { title: 'Terminal rollup', cell: ({ reported }) => inWords(reported) },
            { title: 'Result', cell: (row) => <Agreement {...row} /> },
          ]}
        />
      )}

      <Facts
        facts={[
          {
            label: 'Pool digest',
            value: result.poolSha256 ?? 'Chio defines none for this pool',
            mono: result.poolSha256 !== null,
          },
        ]}
      />
    </div>
  );
}

function reconcile(allocations: Allocation[], receipt: TerminalReceipt): Reconciliation[] {
  const allocated = rollUp(allocations);
  const reported = new Map(receipt.budgetRollups.map((rollup) => [rollup.dimensionId, rollup]));

  return [...new Set([...allocated.keys(), ...reported.keys()])].map((dimension) => ({
    dimension,
    allocated: allocated.get(dimension),
    reported: reported.get(dimension),
  }));
}

function inWords(rollup: Rollup | undefined): string {
  return rollup ? `${formatUnits(rollup.totalUnits)}: ${unitsInWords(rollup)}` : 'absent';
}

function Agreement({ allocated, reported }: Reconciliation): ReactNode {
  const fields = [...UNIT_FIELDS, 'totalUnits'] as const;
  const agrees = fields.every((field) => allocated?.[field] === reported?.[field]);

  return agrees ? 'Equal' : <Status signal="failed">Different</Status>;
}

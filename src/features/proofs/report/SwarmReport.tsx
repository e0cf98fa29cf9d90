import type { ReactNode } from 'react';
import { notProven } from '../../../chio/explain.ts';
import type { HopReport, SwarmReport as Report } from '../../../chio/swarm/report.ts';
import { Facts } from '../../../ui/Facts.tsx';
import { plural } from '../../../ui/format.ts';
import { Shape } from '../../../ui/Status.tsx';
import { type Column, Table } from '../Table.tsx';
import type { Result } from '../workbench.ts';

const HOP_COLUMNS: Column<HopReport>[] = [
  { title: 'Task', mono: true, cell: (hop) => hop.childTaskId },
  { title: 'Follows', mono: true, cell: (hop) => hop.parentTaskId ?? hop.joinReceiptId },
  { title: 'Witnessed', cell: (hop) => plural(hop.witnessHopCount, 'hop') },
  { title: 'Route', mono: true, cell: (hop) => hop.routePlanReceiptId },
  { title: 'Allocation', mono: true, cell: (hop) => hop.budgetAllocationId },
];

export function countsOf(report: Report): string {
  return [
    plural(report.taskCount, 'task'),
    plural(report.continuationCount, 'token'),
    plural(report.routeCount, 'route'),
    plural(report.joinCount, 'join'),
  ].join(', ');
}

export function SwarmReport({ report, result }: { report: Report; result: Result }): ReactNode {
  const tick = result.verdict.verdict === 'verified' ? 'text-good' : 'text-muted';

  return (
    <div className="flex flex-col gap-4">
      <div className="grid gap-x-6 gap-y-4 xl:grid-cols-[auto_1fr]">
        <div className="min-w-0">
          <h3 className="mb-1 font-bold">Swarm claims that hold</h3>
          <ul>
            {report.verifiedClaims.map((claim) => (
              <li key={claim} className="wrap-anywhere flex items-center gap-2 py-0.5 font-mono">
                <Shape signal="done" className={tick} />
                {claim}
              </li>
            ))}
          </ul>
        </div>
        <NotProven result={result} />
      </div>

      <div>
        <h3 className="font-bold">Hop reports</h3>
        <p className="text-muted">
          Authority, attenuation, lineage, route and budget hold for each.
        </p>
        <Table label="Hop reports" rows={report.hopReports} columns={HOP_COLUMNS} />
      </div>

      <Facts
        facts={[
          { label: 'Covers', value: countsOf(report) },
          { label: 'Bundle digest', value: result.bundleSha256, mono: true },
          { label: 'Manifest digest', value: result.manifestSha256, mono: true },
          { label: 'Graph digest', value: result.graphSha256, mono: true },
        ]}
      />
    </div>
  );
}

export function NotProven({ result }: { result: Result }): ReactNode {
  return (
    <div>
      <h3 className="mb-1 font-bold">What Chio does not prove</h3>
      <ul className="list-disc pl-5 text-muted">
        {notProven(result.checks).map((limit) => (
          <li key={limit} className="py-0.5">
            {limit}
          </li>
        ))}
      </ul>
    </div>
  );
}

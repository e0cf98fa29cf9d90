import type { ReactNode } from 'react';
import type { JoinReceipt, TaskJoin } from '../../../chio/records/swarm.ts';
import { Facts } from '../../../ui/Facts.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Status } from '../../../ui/Status.tsx';
import { Caution, Empty } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { Table } from '../Table.tsx';
import { formatUtc, titled } from '../wording.ts';
import type { Result } from '../workbench.ts';
import { FileLink } from './FileLink.tsx';

export function JoinDetail({ join, result }: { join: TaskJoin; result: Result }): ReactNode {
  const receipt = result.swarm.joins.find(({ record }) => record.joinId === join.joinId);

  return (
    <Section title={titled('Join', result)} detail={<Revealed text={join.joinId} />}>
      {receipt ? (
        <>
          <Facts
            className="mb-2"
            facts={[
              { label: 'Predicate', value: receipt.record.joinPredicate, mono: true },
              { label: 'Continues at', value: join.nextTaskId, mono: true },
              { label: 'Joined', value: formatUtc(receipt.record.hlcUnixMs) },
              { label: 'Receipt', value: <FileLink path={receipt.path} result={result} /> },
            ]}
          />
          <Parents join={join} receipt={receipt.record} />
        </>
      ) : (
        <Caution>The bundle holds no receipt for this join.</Caution>
      )}
    </Section>
  );
}

function Parents({ join, receipt }: { join: TaskJoin; receipt: JoinReceipt }): ReactNode {
  const arrived = new Set<string | undefined>(receipt.actualParentReceiptIds);
  const rows = join.parentTaskIds.map((task, index) => ({
    task,
    expected: receipt.expectedParentReceiptIds[index],
  }));

  return (
    <Table
      label="Parents of the join"
      rows={rows}
      columns={[
        { title: 'Parent', mono: true, cell: ({ task }) => task },
        { title: 'Awaited', mono: true, cell: ({ expected }) => expected ?? 'nothing' },
        {
          title: 'Result',
          cell: ({ expected }) =>
            arrived.has(expected) ? 'Arrived' : <Status signal="warning">Did not arrive</Status>,
        },
      ]}
    />
  );
}

export function JoinList({ result }: { result: Result }): ReactNode {
  const { joins } = result.swarm;
  if (joins.length === 0) return <Empty>This bundle holds no join receipt.</Empty>;

  return (
    <Table
      label="Joins"
      rows={joins}
      columns={[
        {
          title: 'Join',
          cell: ({ path, record }) => (
            <FileLink path={path} label={record.joinId} result={result} />
          ),
        },
        { title: 'Predicate', mono: true, cell: ({ record }) => record.joinPredicate },
        {
          title: 'Arrived',
          cell: ({ record }) =>
            `${record.actualParentReceiptIds.length} of ${record.expectedParentReceiptIds.length}`,
        },
        { title: 'Continues at', mono: true, cell: ({ record }) => record.nextTaskId },
      ]}
    />
  );
}

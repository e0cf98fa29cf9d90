import type { ReactNode } from 'react';
import type { TaskGraph, TaskNode } from '../../../chio/records/swarm.ts';
import { type FactLine, Facts } from '../../../ui/Facts.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { abridged } from '../trust/KeyMarks.tsx';
import { formatUnits, formatUtc, titled } from '../wording.ts';
import type { Result } from '../workbench.ts';
import { FileLink } from './FileLink.tsx';
import { unitsInWords } from './UnitsBar.tsx';

interface TaskDetailProps {
  task: TaskNode;
  graph: TaskGraph;
  result: Result;
}

export function TaskDetail({ task, graph, result }: TaskDetailProps): ReactNode {
  const groups =
    task.parentTaskId === undefined && task.continuationTokenRef === undefined
      ? [rootFacts(task, graph)]
      : [tokenFacts(task, result), routeFacts(task, result), allocationFacts(task, result)];

  return (
    <Section title={titled('Task', result)} detail={<Revealed text={task.taskId} />}>
      <div className="grid items-start gap-x-6 gap-y-3 xl:grid-cols-[repeat(auto-fit,minmax(16rem,1fr))]">
        {groups.map((facts) => (
          <Facts key={facts[0]?.label} facts={facts} />
        ))}
      </div>
    </Section>
  );
}

function expiry(expiresAtMs: bigint, { atMs }: Result): FactLine {
  const warning = expiresAtMs <= atMs ? 'Expired at the time of this check' : undefined;
  return { label: 'Expires', value: formatUtc(expiresAtMs), warning };
}

function absent(label: string, ref: string | undefined): FactLine[] {
  return [{ label, value: ref ?? 'none named', warning: ref && 'Not in the bundle' }];
}

function rootFacts(task: TaskNode, graph: TaskGraph): FactLine[] {
  return [
    { label: 'Planner', value: graph.plannerSubject, mono: true },
    { label: 'Scope hash', value: abridged(task.scopeHash), mono: true },
    { label: 'Limits', value: `depth ${graph.maxDepth}, fan-out ${graph.maxFanout}` },
    { label: 'Graph created', value: formatUtc(graph.createdAtUnixMs) },
    { label: 'Graph expires', value: formatUtc(graph.expiresAtUnixMs) },
  ];
}

function tokenFacts({ continuationTokenRef: ref }: TaskNode, result: Result): FactLine[] {
  const token = result.swarm.tokens.find(({ record }) => record.tokenId === ref);
  if (!token) return absent('Token', ref);

  const { mode, nonce, parentTaskId, joinReceiptId, expiresAtUnixMs } = token.record;
  return [
    { label: 'Token', value: <FileLink path={token.path} label={ref} result={result} /> },
    { label: 'Follows', value: parentTaskId ?? joinReceiptId, mono: true },
    { label: 'Nonce', value: nonce, mono: true },
    { label: 'Mode', value: mode, mono: true },
    expiry(expiresAtUnixMs, result),
  ];
}

function routeFacts({ routePlanRef: ref }: TaskNode, result: Result): FactLine[] {
  const route = result.swarm.routes.find(({ record }) => record.routePlanId === ref);
  if (!route) return absent('Route', ref);

  const { selectedRoute, protocolTarget, egressConstraints, expiresAtUnixMs } = route.record;
  return [
    { label: 'Route', value: <FileLink path={route.path} label={selectedRoute} result={result} /> },
    { label: 'Target', value: protocolTarget, mono: true },
    { label: 'Egress', value: egressConstraints.join(', ') || 'unconstrained', mono: true },
    expiry(expiresAtUnixMs, result),
  ];
}

function allocationFacts({ budgetAllocationRef: ref }: TaskNode, result: Result): FactLine[] {
  const { pool } = result.swarm;
  const allocation = pool?.record.allocations.find(({ allocationId }) => allocationId === ref);
  if (!pool || !allocation) return absent('Allocation', ref);

  return [
    { label: 'Allocation', value: <FileLink path={pool.path} label={ref} result={result} /> },
    { label: 'State', value: allocation.state },
    { label: 'Limit', value: `${formatUnits(allocation.maxUnits)} ${allocation.dimensionId}` },
    { label: 'Units', value: unitsInWords(allocation) },
  ];
}

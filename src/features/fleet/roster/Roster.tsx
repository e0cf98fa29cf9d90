import { type ReactNode, useRef } from 'react';
import { Link } from 'wouter';
import { Button } from '../../../ui/Button.tsx';
import { formatCount, plural } from '../../../ui/format.ts';
import { Empty } from '../../../ui/states.tsx';
import { useQueryString } from '../../../ui/url.ts';
import { useHeldOrder } from '../../../ui/useHeldOrder.ts';
import { useIsPhone } from '../../../ui/useMedia.ts';
import { useReading } from '../../../ui/useReading.ts';
import { useRems } from '../../../ui/useWidth.ts';
import { VirtualList } from '../../../ui/VirtualList.tsx';
import { NothingYet, StaleSources } from '../../related/index.ts';
import { AgentRow } from './AgentRow.tsx';
import { ColumnHeadings } from './ColumnHeadings.tsx';
import { RosterFilters } from './RosterFilters.tsx';
import { useRoster } from './useRoster.ts';
import './roster.css';

const ROW_REMS = 3.25;
const STACKED_ROW_REMS = 6;

export function Roster({ selectedKey }: { selectedKey: string | null }): ReactNode {
  // Not deferred: each heartbeat would interrupt a deferred render and make it start again.
  const params = useQueryString();
  const { agents, query, matching, waits } = useRoster(params);

  const list = useRef<HTMLDivElement>(null);
  const { keys, outdated, refresh } = useHeldOrder(matching, useReading(list), params);
  const keyAt = (index: number): string => keys[index] ?? '';

  const rowHeight = useRems(useIsPhone() ? STACKED_ROW_REMS : ROW_REMS);
  const filtered = matching.length < agents.length;

  return (
    <>
      <RosterFilters agents={agents} />
      <StaleSources consequence="the state of its agents is unknown" />

      <div className="sticky -top-2 z-2 bg-ground sm:-top-4">
        <div className="flex h-11 items-center gap-3 whitespace-nowrap text-muted sm:h-9">
          {agents.length > 0 && (
            <p>
              {filtered && `${formatCount(matching.length)} of `}
              {plural(agents.length, 'agent')}
            </p>
          )}
          {filtered && (
            <Link to="/fleet" className="link">
              Show all
            </Link>
          )}
          {outdated && (
            <Button
              small
              tone="quiet"
              className="ml-auto"
              title="Rows keep their places while you read."
              onClick={refresh}
            >
              Update order
            </Button>
          )}
        </div>
        {keys.length > 0 && <ColumnHeadings query={query} />}
      </div>

      <div ref={list}>
        <VirtualList aria-label="Agents" count={keys.length} rowHeight={rowHeight} keyOf={keyAt}>
          {(index) => (
            <AgentRow
              agentKey={keyAt(index)}
              request={waits.agents.get(keyAt(index))?.[0]}
              selected={keyAt(index) === selectedKey}
              search={location.search}
            />
          )}
        </VirtualList>
      </div>

      {agents.length === 0 && (
        <NothingYet of="agents">
          No agent has reported its status yet. One that only asks for approval may not be listed.
        </NothingYet>
      )}
      {agents.length > 0 && keys.length === 0 && <Empty>No agent matches.</Empty>}
    </>
  );
}

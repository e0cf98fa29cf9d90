import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { Split } from '../../ui/Split.tsx';
import { Tabs } from '../../ui/Tabs.tsx';
import { changeQueryString, useQueryString, useRouteId } from '../../ui/url.ts';
import { AgentDetail } from './detail/AgentDetail.tsx';
import { RollCall } from './RollCall.tsx';
import { Roster } from './roster/Roster.tsx';
import { Topologies } from './topology/Topologies.tsx';

const TABS = [
  { value: 'agents', label: 'Agents' },
  { value: 'topology', label: 'Topology' },
] as const;

export default function FleetView(): ReactNode {
  const [, navigate] = useLocation();
  const selectedKey = useRouteId('/fleet');
  const tab = useQueryString().get('tab') === 'topology' ? 'topology' : 'agents';

  return (
    <Split
      detailLabel="Agent"
      detail={selectedKey && <AgentDetail key={selectedKey} agentKey={selectedKey} />}
      onClose={() => navigate(`/fleet${location.search}`)}
    >
      <div className="mb-3 flex flex-wrap items-center justify-between gap-2">
        <Tabs
          label="Ways to see the fleet"
          options={TABS}
          value={tab}
          onChange={(chosen) => changeQueryString({ tab: chosen === 'agents' ? null : chosen })}
        />
        <RollCall />
      </div>

      {tab === 'agents' ? (
        <Roster selectedKey={selectedKey} />
      ) : (
        <Topologies selectedKey={selectedKey} />
      )}
    </Split>
  );
}

import { memo, type ReactNode, useMemo, useRef } from 'react';
import { Link } from 'wouter';
import { agentRoute, shownPresence } from '../../model/agent.ts';
import type { Decision } from '../../model/decision.ts';
import { useRow } from '../../store/rows.ts';
import { formatCount } from '../../ui/format.ts';
import { useHeldOrder } from '../../ui/useHeldOrder.ts';
import { useReading } from '../../ui/useReading.ts';
import { Age, NothingYet } from '../related/index.ts';
import { Pulse } from './Pulse.tsx';
import { useRoster } from './roster/useRoster.ts';
import { AgentStatus, agentAttributes, DirectoryStatus } from './states.tsx';

const EVERYONE = new URLSearchParams();

/** The agents that most need attention, as a short table. It drops columns to fit its width. */
export function FleetSummary({ limit = 9 }: { limit?: number }): ReactNode {
  const { matching, waits } = useRoster(EVERYONE);
  const element = useRef<HTMLDivElement>(null);

  const first = useMemo(() => matching.slice(0, limit), [matching, limit]);
  const keys = useHeldOrder(first, useReading(element), limit).keys.slice(0, limit);

  return (
    <div ref={element} className="@container">
      {matching.length === 0 ? (
        <NothingYet of="agents">No agent has reported its status yet.</NothingYet>
      ) : (
        <table className="w-full table-fixed text-left [&_:is(td,th)]:truncate [&_:is(td,th)]:pr-2 [&_:is(td,th)]:[unicode-bidi:plaintext]">
          <thead className="text-muted [&_th]:font-normal">
            <tr className="h-8 border-rule border-b">
              <th>Agent</th>
              <th className="w-38">State</th>
              <th className="w-30 @max-md:hidden">Directory</th>
              <th className="@max-xl:hidden">Doing</th>
              <th className="w-19 @max-2xl:hidden">Activity</th>
              <th className="w-14">Seen</th>
            </tr>
          </thead>
          <tbody>
            {keys.map((key) => (
              <SummaryRow key={key} agentKey={key} request={waits.agents.get(key)?.[0]} />
            ))}
          </tbody>
        </table>
      )}

      {matching.length > limit && (
        <Link to="/fleet" className="link inline-block py-3 sm:py-2">
          All {formatCount(matching.length)} agents
        </Link>
      )}
    </div>
  );
}

const SummaryRow = memo(function SummaryRow(props: {
  agentKey: string;
  request: Decision | undefined;
}): ReactNode {
  const { agentKey, request } = props;
  const agent = useRow('agents', agentKey);
  const link = useRow('links', agent?.source);
  if (!agent) return null;

  const presence = shownPresence(agent, link);

  return (
    <tr {...agentAttributes(agent, presence)} className="h-11 border-rule border-b sm:h-9">
      <th scope="row">
        <Link to={agentRoute(agentKey)} title={agent.name} className="py-2 hover:underline">
          {agent.name}
        </Link>
      </th>
      <td>
        <AgentStatus agent={agent} presence={presence} request={request} />
      </td>
      <td className="@max-md:hidden">
        <DirectoryStatus agent={agent} />
      </td>
      <td className="@max-xl:hidden" title={agent.doing ?? undefined}>
        {agent.doing}
      </td>
      <td className="@max-2xl:hidden">
        <Pulse beats={agent.pulse} />
      </td>
      <td className="text-muted">
        <Age of={agent.lastSeenAt} />
      </td>
    </tr>
  );
});

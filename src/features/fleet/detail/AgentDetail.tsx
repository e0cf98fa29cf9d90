import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type Agent, shownPresence } from '../../../model/agent.ts';
import { useLink, useLoaded, useRow } from '../../../store/rows.ts';
import { Bracket } from '../../../ui/Bracket.tsx';
import { pill } from '../../../ui/Button.tsx';
import { Facts } from '../../../ui/Facts.tsx';
import { Suspense } from '../../../ui/lazy.tsx';
import { Status } from '../../../ui/Status.tsx';
import { Caution, Empty, Loading } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { Age, OpenRequests, RecentEvents, useWaits } from '../../related/index.ts';
import { AgentTasks } from '../../tasks/index.ts';
import { PresenceStatus } from '../states.tsx';
import { DirectoryRecord } from './DirectoryRecord.tsx';
import { Heartbeats } from './Heartbeats.tsx';
import { Instances } from './Instances.tsx';
import { SendCommand } from './SendCommand.tsx';

export function AgentDetail({ agentKey }: { agentKey: string }): ReactNode {
  const agent = useRow('agents', agentKey);
  const loaded = useLoaded('agents');
  const waits = useWaits();

  if (!loaded) return <Loading />;
  if (!agent) return <Empty className="wrap-anywhere">No agent is known as {agentKey}.</Empty>;

  return (
    <>
      <Heading agent={agent} needsYou={waits.agents.has(agentKey)} />
      <OpenRequests requests={waits.agents.get(agentKey)} />

      {agent.marks.map(({ kind, label, explanation, serious }) => (
        <Bracket key={kind} tone={serious ? 'attention' : 'frame-alt'}>
          <div className="font-bold">{serious ? <Caution>{label}</Caution> : label}</div>
          <p className="wrap-anywhere">
            <Revealed text={explanation} />
          </p>
        </Bracket>
      ))}

      <Identity agent={agent} />
      <DirectoryRecord agent={agent} />

      <Suspense fallback={<Loading />}>
        <AgentTasks agentKey={agentKey} />
        {agent.family !== null && <Instances of={agent} />}
        <Heartbeats beats={agent.pulse} />
        <RecentEvents title="Recent events" filter={{ agent: agentKey }} />
      </Suspense>
    </>
  );
}

function Heading({ agent, needsYou }: { agent: Agent; needsYou: boolean }): ReactNode {
  const presence = shownPresence(agent, useLink(agent.source));

  return (
    <div className="flex flex-wrap items-start justify-between gap-3">
      <div className="min-w-0">
        <h2 className="wrap-anywhere font-bold text-label">
          <Revealed text={agent.name} />
        </h2>
        <p className="flex flex-wrap gap-x-3">
          {needsYou && presence === 'active' ? (
            <Status signal="needs-you">Waiting for you</Status>
          ) : (
            <PresenceStatus presence={presence} />
          )}
          <span className="text-muted">
            Last seen: <Age of={agent.lastSeenAt} suffix=" ago" />
          </span>
        </p>
      </div>

      {agent.offers.includes('send-command') && <SendCommand agent={agent} />}
      {agent.place && (
        <Link to={agent.place.route} className={pill()}>
          {agent.place.label}
        </Link>
      )}
    </div>
  );
}

function Identity({ agent }: { agent: Agent }): ReactNode {
  const link = useLink(agent.source);

  return (
    <Facts
      facts={[
        { label: 'Doing', value: agent.doing },
        { label: 'Id', value: agent.id, mono: true },
        { label: 'Source', value: link?.name },
        { label: 'Kind', value: agent.kind },
        { label: 'Project', value: agent.project },
        { label: 'Capabilities', value: agent.capabilities.join(', ') || null, mono: true },
        ...agent.facts,
      ]}
    />
  );
}

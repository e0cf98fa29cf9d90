import clsx from 'clsx';
import { memo, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import {
  type Agent,
  agentRoute,
  holdUpOf,
  type Mark,
  shownPresence,
} from '../../../model/agent.ts';
import type { Decision } from '../../../model/decision.ts';
import { useRow } from '../../../store/rows.ts';
import { Button } from '../../../ui/Button.tsx';
import { Shape } from '../../../ui/Status.tsx';
import { Age } from '../../related/index.ts';
import { Pulse } from '../Pulse.tsx';
import { AgentStatus, agentAttributes, DirectoryStatus } from '../states.tsx';
import { useCreateRecord } from '../useCreateRecord.ts';

interface AgentRowProps {
  agentKey: string;
  /** The oldest request that it waits on. */
  request: Decision | undefined;
  selected: boolean;
  /** The list's filters, which opening an agent keeps. */
  search: string;
}

/** Subscribes to its own agent, so that a heartbeat redraws this row and no other. */
export const AgentRow = memo(function AgentRow(props: AgentRowProps): ReactNode {
  const { agentKey, request, selected, search } = props;
  const agent = useRow('agents', agentKey);
  const link = useRow('links', agent?.source);

  if (!agent) return <p className="px-2 py-3 text-muted">No longer listed</p>;

  const presence = shownPresence(agent, link);
  const route = agentRoute(agentKey) + search;

  const shownAsState = !request && holdUpOf(agent, presence);
  const otherMarks = agent.marks.filter((mark) => mark !== shownAsState);

  return (
    <div
      {...agentAttributes(agent, presence)}
      className={clsx(
        'roster-row relative h-full border-rule border-b hover:bg-panel max-sm:py-1',
        selected && 'bg-panel outline-2 outline-text -outline-offset-2',
      )}
    >
      <div className="[grid-area:name] max-sm:flex max-sm:gap-2">
        <Link
          to={route}
          title={agent.name}
          aria-current={selected}
          className="block max-w-full shrink-0 truncate font-bold after:absolute after:inset-0"
        >
          {agent.name}
        </Link>
        <p className="truncate text-muted">
          {[agent.whereabouts, agent.kind ?? link?.name, agent.project].filter(Boolean).join(' · ')}
        </p>
      </div>

      <div className="taps-below flex items-start whitespace-nowrap [grid-area:state] sm:flex-col">
        <AgentStatus agent={agent} presence={presence} request={request} />
        {request && presence === 'unknown' && (
          <span className="text-muted max-sm:hidden">when last heard</span>
        )}
      </div>

      <div
        className={clsx(
          'flex items-center gap-2 [grid-area:directory]',
          !agent.directory && 'max-sm:hidden',
        )}
      >
        <span className="sr-only">Directory:</span>
        <DirectoryStatus agent={agent} />
        {agent.offers.includes('create-record') && <CreateRecord agent={agent} route={route} />}
      </div>

      <div className="[grid-area:doing] sm:@max-[42rem]:hidden">
        <p className="truncate">{agent.doing}</p>
        <p className="truncate">
          {otherMarks.map((mark) => (
            <MarkLabel key={mark.kind} mark={mark} />
          ))}
        </p>
      </div>

      <div className="[grid-area:pulse] @max-[62rem]:hidden">
        <Pulse beats={agent.pulse} />
      </div>

      <p className="whitespace-nowrap text-muted [grid-area:seen] sm:@max-[32rem]:hidden">
        <span className="sr-only">Seen: </span>
        <Age of={agent.lastSeenAt} />
      </p>
    </div>
  );
});

function MarkLabel({ mark }: { mark: Mark }): ReactNode {
  return (
    <span className={clsx('mr-3', mark.serious ? 'text-attention' : 'text-frame-alt')}>
      {mark.serious && <Shape signal="warning" className="mr-1 inline align-[-0.125em]" />}
      {mark.label}{' '}
    </span>
  );
}

/** Opens the agent too, because that is where the new id, or the refusal, is shown. */
function CreateRecord({ agent, route }: { agent: Agent; route: string }): ReactNode {
  const [, navigate] = useLocation();
  const { create, pending } = useCreateRecord(agent);
  if (!create || agent.directory?.state !== 'needs-agent') return null;

  return (
    <Button
      small
      className="relative @max-[62rem]:hidden"
      aria-label={`Create record for ${agent.name}`}
      offBecause={pending && 'The record is being created.'}
      onClick={() => {
        create();
        navigate(route);
      }}
    >
      Create record
    </Button>
  );
}

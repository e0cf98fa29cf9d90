import type { ReactNode } from 'react';
import { type Agent, type DirectoryState, holdUpOf, type Presence } from '../../model/agent.ts';
import type { Decision } from '../../model/decision.ts';
import { Explained } from '../../ui/Explained.tsx';
import { type Look, StatusOf } from '../../ui/Status.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { NeedsYou } from '../related/index.ts';

export const PRESENCES: Record<Presence, Look> = {
  online: { label: 'Live', signal: 'live' },
  active: { label: 'Working', signal: 'live' },
  waiting: { label: 'Waiting', signal: 'idle' },
  stale: { label: 'Stale', signal: 'warning' },
  idle: { label: 'Idle', signal: 'idle' },
  offline: { label: 'Offline', signal: 'off' },
  ended: { label: 'Ended', signal: 'off' },
  unknown: { label: 'Unknown', signal: 'unknown' },
};

export function PresenceStatus({ presence }: { presence: Presence }): ReactNode {
  return <StatusOf look={PRESENCES[presence]} />;
}

interface AgentStatusProps {
  agent: Agent;
  presence: Presence;
  /** The oldest request that it waits on. */
  request: Decision | undefined;
}

/** In a list, "Live" would hide that an agent is making no progress. */
export function AgentStatus({ agent, presence, request }: AgentStatusProps): ReactNode {
  if (request) return <NeedsYou request={request} />;

  const holdUp = holdUpOf(agent, presence);
  return (
    <StatusOf look={holdUp ? { label: holdUp.label, signal: 'warning' } : PRESENCES[presence]} />
  );
}

export const DIRECTORY_STATES: Record<DirectoryState, Look> = {
  'needs-agent': { label: 'Needs Agent', signal: 'warning' },
  'name-match': { label: 'Unlinked', signal: 'warning' },
  linked: { label: 'Linked', signal: 'done' },
  unknown: { label: 'Unknown', signal: 'unknown' },
};

const DIRECTORY_MEANINGS: Partial<Record<DirectoryState, string>> = {
  'needs-agent':
    'The server’s directory has no Agent record for this agent. Create one, and set its id in the agent.',
  'name-match':
    'A directory record has this agent’s name, but the agent does not send that record’s id.',
  unknown: 'The directory has not been read in full, so this agent may or may not have a record.',
};

export function DirectoryStatus({ agent: { directory } }: { agent: Agent }): ReactNode {
  if (directory === null) return <span className="text-muted">n/a</span>;

  const look = DIRECTORY_STATES[directory.state];
  const meaning = DIRECTORY_MEANINGS[directory.state];
  const label =
    directory.state === 'needs-agent' ? <Tag>{look.label}</Tag> : <StatusOf look={look} />;

  return meaning ? (
    <Explained meaning={meaning} className="shrink-0">
      {label}
    </Explained>
  ) : (
    label
  );
}

/** What users' scripts find a row by. */
export function agentAttributes(
  agent: Agent,
  presence: Presence,
): Record<string, string | undefined> {
  return {
    'data-agent': agent.id,
    'data-source': agent.source,
    'data-presence': presence,
    'data-directory': agent.directory?.state,
  };
}

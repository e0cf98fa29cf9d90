import type { ReactNode } from 'react';
import { type Agent, type DirectoryState, holdUpOf, type Presence } from '../../model/agent.ts';
import { type Signal, Status } from '../../ui/Status.tsx';
import { Tag } from '../../ui/Tag.tsx';

export const PRESENCES: Record<Presence, { label: string; signal: Signal }> = {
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
  const { label, signal } = PRESENCES[presence];
  return <Status signal={signal}>{label}</Status>;
}

/** In a list, "Live" would hide that an agent is making no progress. */
export function AgentStatus({ agent, presence }: { agent: Agent; presence: Presence }): ReactNode {
  const holdUp = holdUpOf(agent, presence);

  return holdUp ? (
    <Status signal="warning">{holdUp.label}</Status>
  ) : (
    <PresenceStatus presence={presence} />
  );
}

export const DIRECTORY_STATES: Record<DirectoryState, { label: string; signal: Signal }> = {
  'needs-agent': { label: 'Needs Agent', signal: 'warning' },
  'name-match': { label: 'Unlinked', signal: 'warning' },
  linked: { label: 'Linked', signal: 'done' },
  unknown: { label: 'Unknown', signal: 'unknown' },
};

export function DirectoryStatus({ agent: { directory } }: { agent: Agent }): ReactNode {
  if (directory === null) return <span className="text-muted">n/a</span>;

  const { label, signal } = DIRECTORY_STATES[directory.state];

  return directory.state === 'needs-agent' ? (
    <Tag>{label}</Tag>
  ) : (
    <Status signal={signal}>{label}</Status>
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

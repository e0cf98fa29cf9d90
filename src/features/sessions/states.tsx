import type { ReactNode } from 'react';
import type { Decision } from '../../model/decision.ts';
import type { Link } from '../../model/link.ts';
import type { Session, SessionState } from '../../model/session.ts';
import { type Signal, Status } from '../../ui/Status.tsx';
import { NeedsYou } from '../related/index.ts';

export type ShownState = SessionState | 'unknown';

export const STATES: Record<ShownState, { label: string; signal: Signal }> = {
  active: { label: 'Working', signal: 'live' },
  waiting: { label: 'Waiting', signal: 'idle' },
  idle: { label: 'Idle', signal: 'idle' },
  ended: { label: 'Ended', signal: 'off' },
  unknown: { label: 'Unknown', signal: 'unknown' },
};

/** While the daemon is not connected, a session's state is unknown. */
export function shownState(session: Session, link: Link | undefined): ShownState {
  return link?.state === 'live' ? session.state : 'unknown';
}

/** `request` is the oldest one that the session waits on. */
export function SessionStatus(props: { state: ShownState; request?: Decision }): ReactNode {
  const { label, signal } = STATES[props.state];
  if (props.request && props.state !== 'unknown') return <NeedsYou request={props.request} />;

  return <Status signal={signal}>{label}</Status>;
}

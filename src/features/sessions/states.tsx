import type { ReactNode } from 'react';
import type { Decision } from '../../model/decision.ts';
import type { Link } from '../../model/link.ts';
import type { Session, SessionState } from '../../model/session.ts';
import { PresenceStatus } from '../fleet/index.ts';
import { NeedsYou } from '../related/index.ts';

export type ShownState = SessionState | 'unknown';

/** While the daemon is not connected, a session's state is unknown. */
export function shownState(session: Session, link: Link | undefined): ShownState {
  return link?.state === 'live' ? session.state : 'unknown';
}

/** `request` is the oldest one that the session waits on. */
export function SessionStatus(props: { state: ShownState; request?: Decision }): ReactNode {
  if (props.request && props.state !== 'unknown') return <NeedsYou request={props.request} />;

  return <PresenceStatus presence={props.state} />;
}

import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { keyOf } from '../../../model/item.ts';
import { useTranscript } from '../../../store/daemon/sessions.ts';
import { useLink, useRow } from '../../../store/rows.ts';
import { Fetched } from '../../../ui/Fetched.tsx';
import { useOpenAtTop } from '../../../ui/ScrollArea.tsx';
import { Empty } from '../../../ui/states.tsx';
import { OpenRequests, useWaits } from '../../related/index.ts';
import { DaemonOfflineNotice } from '../DaemonOfflineNotice.tsx';
import { SessionStatus, shownState } from '../states.tsx';
import { Conversation } from './Conversation.tsx';
import { SessionFacts, SessionFigures } from './SessionFacts.tsx';
import { Steering } from './Steering.tsx';
import { TimeAxis } from './TimeAxis.tsx';

/** A session that the daemon no longer lists still has its transcript. */
export function SessionPage({ id }: { id: string }): ReactNode {
  const key = keyOf('swarmd', id);
  const session = useRow('sessions', key);
  const link = useLink('swarmd');
  const requests = useWaits().agents.get(key);
  const transcript = useTranscript(id, session?.revision ?? 0);
  const state = session ? shownState(session, link) : 'unknown';
  const isLive = state === 'active' || state === 'waiting';

  useOpenAtTop();

  return (
    <article data-session={id} data-state={state} className="flex flex-col gap-4">
      <header className="flex flex-wrap items-end justify-between gap-x-10 gap-y-3">
        <div className="min-w-0">
          <Link to="/sessions" className="link inline-block py-3 sm:py-1">
            All sessions
          </Link>
          <h2 className="wrap-anywhere font-bold text-label">{session?.title ?? id}</h2>
          <SessionStatus state={state} request={requests?.[0]} />
        </div>
        {session && <SessionFigures session={session} />}
      </header>

      <DaemonOfflineNotice consequence="this session may have moved on" />

      {transcript.data && <TimeAxis entries={transcript.data.entries} isLive={isLive} />}

      <div className="grid grid-cols-1 items-start gap-x-6 gap-y-4 @4xl:grid-cols-[minmax(0,1fr)_22rem]">
        <div className="contents min-w-0 flex-col gap-4 @4xl:sticky @4xl:top-0 @4xl:order-2 @4xl:flex">
          <OpenRequests requests={requests} />
          {session && <Steering session={session} />}
          {session && <SessionFacts session={session} />}
        </div>

        <div className="min-w-0">
          <Fetched query={transcript} what="the transcript">
            {(loaded) =>
              loaded.entries.length > 0 ? (
                <Conversation transcript={loaded} sessionKey={key} isLive={isLive} />
              ) : (
                <Empty>
                  {session
                    ? 'The daemon holds no events or turns of this session.'
                    : 'The daemon knows no session with this id.'}
                </Empty>
              )
            }
          </Fetched>
        </div>
      </div>
    </article>
  );
}

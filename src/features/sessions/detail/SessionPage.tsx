import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { keyOf } from '../../../model/item.ts';
import { useLink, useRow } from '../../../store/rows.ts';
import { useTranscript } from '../../../store/sessions.ts';
import { Fetched } from '../../../ui/Fetched.tsx';
import { useOpenAtTop } from '../../../ui/ScrollArea.tsx';
import { Empty } from '../../../ui/states.tsx';
import { OpenRequests, useWaits } from '../../related/index.ts';
import { DaemonOfflineNotice } from '../DaemonOfflineNotice.tsx';
import { SessionStatus, shownState } from '../states.tsx';
import { AddressContext } from './address.ts';
import { Conversation } from './Conversation.tsx';
import { SessionFacts, SessionFigures } from './SessionFacts.tsx';
import { Steering } from './Steering.tsx';
import { TimeAxis } from './TimeAxis.tsx';

/** A session that is no longer listed still has its transcript. */
export function SessionPage({ id }: { id: string }): ReactNode {
  const hooked = useRow('sessions', keyOf('graymatter', id));
  const session = useRow('sessions', keyOf('swarmd', id)) ?? hooked;
  const source = session?.source ?? 'swarmd';
  const key = keyOf(source, id);
  const link = useLink(source);
  const requests = useWaits().agents.get(key);
  const transcript = useTranscript(id, session);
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

      {source === 'swarmd' && <DaemonOfflineNotice consequence="this session may have moved on" />}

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
                <AddressContext value={loaded.address}>
                  <Conversation transcript={loaded} sessionKey={key} isLive={isLive} />
                </AddressContext>
              ) : (
                <Empty>
                  {session
                    ? 'No events or turns are available for this session.'
                    : 'No session with this id is known. One that is connected with --asks-only sends no events.'}
                </Empty>
              )
            }
          </Fetched>
        </div>
      </div>
    </article>
  );
}

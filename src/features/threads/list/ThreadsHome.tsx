import { type ReactNode, useMemo } from 'react';
import type { Thread } from '../../../model/thread.ts';
import { useReadOnly } from '../../../store/config.ts';
import { formatCount } from '../../../ui/format.ts';
import { LongList } from '../../../ui/LongList.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Empty, Loading } from '../../../ui/states.tsx';
import { AskTheQueen } from '../compose/AskTheQueen.tsx';
import { ComposeButton } from '../compose/ComposeButton.tsx';
import { byDate, isUnsent, useAllNotes, useAllRead, useAllThreads } from '../data.ts';
import { PolicyPanel } from '../PolicyPanel.tsx';
import { People } from '../people/People.tsx';
import { Freshness, Relays } from '../Relays.tsx';
import { Scripted } from '../Scripted.tsx';
import { Request } from '../thread/Request.tsx';
import { arrange } from './arrange.ts';
import { OpenInvitation } from './OpenInvitation.tsx';
import { ThreadLine } from './ThreadLine.tsx';

const REQUESTS_SHOWN = 5;

export function ThreadsHome(): ReactNode {
  const threads = useAllThreads();
  const listed = useMemo(() => arrange(threads), [threads]);
  const current = useAllRead('threads');
  const readOnly = useReadOnly();

  const newThread = (
    <ComposeButton small intent={{ kind: 'thread' }}>
      New thread
    </ComposeButton>
  );

  return (
    <div className="grid gap-x-8 gap-y-5 lg:grid-cols-[minmax(0,1fr)_21rem]">
      <div className="flex min-w-0 flex-col gap-5">
        <Scripted />
        <Freshness />
        {!readOnly && <AskTheQueen />}
        <WaitingRequests threads={threads} />

        <Section title="Swarms" detail={formatCount(threads.length)} aside={newThread}>
          <LongList label="Swarms" rows={listed} by="id" measured rowHeight={62}>
            {({ thread, relation }) => <ThreadLine thread={thread} relation={relation} />}
          </LongList>
          {threads.length === 0 && current && (
            <Empty>These relays hold no swarm. Ask the queen, or start a thread yourself.</Empty>
          )}
          {threads.length === 0 && !current && <Loading>Waiting for a relay</Loading>}
        </Section>
      </div>

      <div className="flex min-w-0 flex-col gap-5">
        <Relays />
        <OpenInvitation />
        <PolicyPanel />
        <People />
      </div>
    </div>
  );
}

function WaitingRequests({ threads }: { threads: Thread[] }): ReactNode {
  const notes = useAllNotes();

  const waiting = useMemo(() => {
    const taken = new Set(threads.map((thread) => thread.targetId));

    return notes
      .filter(
        ({ id, role, standing }) => role === 'request' && standing === 'counted' && !taken.has(id),
      )
      .filter((note) => !isUnsent(note))
      .sort(byDate)
      .reverse();
  }, [notes, threads]);

  if (waiting.length === 0) return null;

  return (
    <Section title="Waiting for a queen" detail={formatCount(waiting.length)}>
      <div className="flex flex-col gap-3">
        {waiting.slice(0, REQUESTS_SHOWN).map((note) => (
          <Request key={note.id} note={note} />
        ))}
        {waiting.length > REQUESTS_SHOWN && <Empty>The newest {REQUESTS_SHOWN} are shown.</Empty>}
      </div>
    </Section>
  );
}

import { type ReactNode, useEffect } from 'react';
import { Link, Redirect } from 'wouter';
import { isCurrent } from '../../../model/link.ts';
import type { Thread } from '../../../model/thread.ts';
import { act } from '../../../store/actions.ts';
import { useLink } from '../../../store/rows.ts';
import { Section } from '../../../ui/Section.tsx';
import { Empty, Loading } from '../../../ui/states.tsx';
import { noteRoute, threadRoute, useAllThreads, useNote, useThread } from '../data.ts';
import { ThreadLine } from '../list/ThreadLine.tsx';
import { NoteDialog } from '../notes/NoteDialog.tsx';
import { PolicyPanel } from '../PolicyPanel.tsx';
import { Freshness, Relays } from '../Relays.tsx';
import { Scripted } from '../Scripted.tsx';
import { Completion } from './Completion.tsx';
import { Conversation } from './Conversation.tsx';
import { Heading } from './Heading.tsx';
import { Parts } from './Parts.tsx';
import { Request } from './Request.tsx';
import { Scorecard } from './Scorecard.tsx';
import { SwarmGraph } from './SwarmGraph.tsx';
import { Syntheses } from './Syntheses.tsx';

/** `id` may name a root, any note in a thread, or a request. */
export function ThreadPage({ id }: { id: string }): ReactNode {
  const thread = useThread(id);
  const live = useLink('didactyl')?.state === 'live';

  useEffect(() => {
    // A failure means that the link has just gone, and this runs again when it is back.
    if (live) act('didactyl', { type: 'watch-thread', rootId: id }).catch(() => {});
  }, [id, live]);

  return thread ? <WholeThread thread={thread} /> : <NotAThread id={id} />;
}

function WholeThread({ thread }: { thread: Thread }): ReactNode {
  const request = useNote(thread.anchor === 'request' ? thread.targetId : null);

  return (
    <div data-thread={thread.id} className="flex flex-col gap-5">
      <Heading thread={thread} />
      <Scripted />
      <Freshness />

      <div className="grid gap-x-8 gap-y-5 lg:grid-cols-[minmax(0,1fr)_22rem]">
        <div className="flex min-w-0 flex-col gap-5">
          {request && (
            <Section title="Request">
              <Request note={request} />
            </Section>
          )}
          <Parts thread={thread} />
          <Syntheses thread={thread} />
          <Related thread={thread} />
        </div>
        <div className="flex min-w-0 flex-col gap-5">
          {thread.score && <Scorecard thread={thread} score={thread.score} />}
          <Completion thread={thread} />
        </div>

        <div className="min-w-0 lg:col-span-2">
          <SwarmGraph thread={thread} />
        </div>

        {/* Ahead of the conversation on a narrow screen, since that can be endless. */}
        <div className="flex min-w-0 flex-col gap-5 lg:order-last">
          <PolicyPanel thread={thread} />
          <Relays hints={thread.relayHints} />
        </div>
        <Conversation thread={thread} />
      </div>

      <NoteDialog />
    </div>
  );
}

const RELATED_SHOWN = 20;

/** Side threads, and what other queens made of the same request. */
function Related({ thread }: { thread: Thread }): ReactNode {
  const others = useAllThreads().filter((each) => each.id !== thread.id);

  const groups = {
    'Side threads': others.filter((each) => each.anchor === 'side' && each.targetId === thread.id),
    'Also on this request': others.filter(
      (each) => each.anchor === 'request' && each.targetId === thread.targetId,
    ),
  };

  return Object.entries(groups)
    .filter(([, threads]) => threads.length > 0)
    .map(([title, threads]) => (
      <Section key={title} title={title} detail={threads.length}>
        {threads.slice(0, RELATED_SHOWN).map((each) => (
          <ThreadLine key={each.id} thread={each} />
        ))}
      </Section>
    ));
}

function NotAThread({ id }: { id: string }): ReactNode {
  const note = useNote(id);
  const link = useLink('didactyl');
  const taken = useAllThreads().find((thread) => thread.targetId === id);

  if (note?.role === 'contribution' && note.threadId) {
    return <Redirect replace to={noteRoute(note.threadId, id)} />;
  }
  if (note?.role === 'request' && taken) return <Redirect replace to={threadRoute(taken.id)} />;

  return (
    <div className="flex max-w-3xl flex-col gap-4">
      <Link to="/threads" className="link self-start max-sm:py-3">
        All threads
      </Link>
      <Scripted />
      {note?.role === 'request' && (
        <Section title="Request">
          <Request note={note} />
          <Loading>No queen has taken this up yet. Her thread will open here.</Loading>
        </Section>
      )}
      {note?.role !== 'request' &&
        (isCurrent(link) ? (
          <Empty>The relays in use have served no swarm thread with this id so far.</Empty>
        ) : (
          <Loading>Looking for this thread</Loading>
        ))}
      <Relays />
    </div>
  );
}

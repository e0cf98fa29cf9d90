import { memo, type ReactNode, useDeferredValue, useEffect } from 'react';
import type { Thread } from '../../../model/thread.ts';
import { act } from '../../../store/actions.ts';
import { useLink } from '../../../store/rows.ts';
import { useOpenAtTop } from '../../../ui/ScrollArea.tsx';
import { Section } from '../../../ui/Section.tsx';
import { useAllThreads, useNote, useThread } from '../data.ts';
import { ThreadLine } from '../list/ThreadLine.tsx';
import { NoteDialog } from '../notes/NoteDialog.tsx';
import { PolicyPanel } from '../PolicyPanel.tsx';
import { Freshness, Relays } from '../Relays.tsx';
import { Scripted } from '../Scripted.tsx';
import { Completion } from './Completion.tsx';
import { Conversation } from './Conversation.tsx';
import { Heading } from './Heading.tsx';
import { NotAThread } from './NotAThread.tsx';
import { Parts } from './Parts.tsx';
import { Request } from './Request.tsx';
import { Scorecard } from './Scorecard.tsx';
import { SwarmGraph } from './SwarmGraph.tsx';
import { Syntheses } from './Syntheses.tsx';

/** `id` may name a root, any note in a thread, or a request. */
export function ThreadPage({ id }: { id: string }): ReactNode {
  // Deferred, so that redrawing a large thread gives way to typing and scrolling.
  const thread = useDeferredValue(useThread(id));
  const live = useLink('didactyl')?.state === 'live';

  useOpenAtTop();

  useEffect(() => {
    // A failure means that the connection has just gone, and this runs again when it is back.
    if (live) act('didactyl', { type: 'watch-thread', rootId: id }).catch(() => {});
  }, [id, live]);

  return thread ? <WholeThread thread={thread} /> : <NotAThread id={id} />;
}

const WholeThread = memo(function WholeThread({ thread }: { thread: Thread }): ReactNode {
  const request = useNote(thread.anchor === 'request' ? thread.targetId : null);

  return (
    <div data-thread={thread.id} className="flex flex-col gap-5">
      <Heading thread={thread} />
      <Scripted />
      <Freshness />

      {/* On a narrow screen the conversation comes last, since it can be endless. */}
      <div className="grid gap-x-8 gap-y-5 lg:grid-cols-[minmax(0,1fr)_21rem] lg:grid-rows-[auto_1fr]">
        <div className="flex min-w-0 flex-col gap-5">
          {request && (
            <Section title="Request">
              <Request note={request} />
            </Section>
          )}
          <Parts thread={thread} />
          <Syntheses thread={thread} />
          <Related thread={thread} />
          <SwarmGraph thread={thread} />
        </div>

        <div className="flex min-w-0 flex-col gap-5 lg:row-span-2">
          {thread.score && <Scorecard thread={thread} score={thread.score} />}
          <Completion thread={thread} />
          <PolicyPanel thread={thread} />
          <Relays hints={thread.relayHints} />
        </div>

        <Conversation thread={thread} />
      </div>

      <NoteDialog />
    </div>
  );
});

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

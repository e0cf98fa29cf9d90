import type { ReactNode } from 'react';
import { Link, Redirect } from 'wouter';
import { Section } from '../../../ui/Section.tsx';
import { Empty, Loading } from '../../../ui/states.tsx';
import { isUnsent, noteRoute, threadRoute, useAllRead, useAllThreads, useNote } from '../data.ts';
import { Relays } from '../Relays.tsx';
import { Scripted } from '../Scripted.tsx';
import { Request } from './Request.tsx';

/** An id that is no known root. It leads on to its thread as soon as it has one. */
export function NotAThread({ id }: { id: string }): ReactNode {
  const note = useNote(id);
  const allRead = useAllRead('notes');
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
          {!isUnsent(note) && (
            <Loading>No queen has taken this up yet. Her thread will open here.</Loading>
          )}
        </Section>
      )}
      {note?.role !== 'request' &&
        (allRead && note?.role !== 'root' ? (
          <Empty>No relay has sent a swarm thread with this id so far.</Empty>
        ) : (
          <Loading>Looking for this thread</Loading>
        ))}
      <Relays />
    </div>
  );
}

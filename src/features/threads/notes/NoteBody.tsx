import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Note } from '../../../model/thread.ts';
import { formatDateTime } from '../../../ui/format.ts';
import { Isolated } from '../../../ui/Isolated.tsx';
import { Caution } from '../../../ui/states.tsx';
import { Age } from '../../related/index.ts';
import { threadRoute, useThread } from '../data.ts';
import { Person } from '../people/Person.tsx';
import { Delivery } from './Delivery.tsx';
import { NoteText } from './NoteText.tsx';

const MAX_TYPE_LENGTH = 24;

interface NoteBodyProps {
  note: Note;
  /** Goes at the end of the byline. */
  aside?: ReactNode;
}

export function Byline({ note, aside }: NoteBodyProps): ReactNode {
  const type = note.role === 'root' ? 'root' : note.type?.slice(0, MAX_TYPE_LENGTH);

  return (
    <div className="flex flex-wrap items-center gap-x-3 text-muted">
      <Person id={note.author} />
      {type && <Isolated className="font-mono text-frame-alt" text={type} />}
      {!note.futureDated && <Age of={note.at} suffix=" ago" />}
      {aside && <span className="ml-auto flex flex-wrap items-center gap-x-3">{aside}</span>}
    </div>
  );
}

/** Who wrote a note, what it says, and what is odd about it. */
export function NoteBody({ note, aside }: NoteBodyProps): ReactNode {
  return (
    <div className="flex flex-col gap-1">
      <Byline note={note} aside={aside} />
      {note.standing === 'retracted' ? (
        <p className="text-muted">Retracted by its author. Relays may still hold it.</p>
      ) : (
        <NoteText text={note.text} />
      )}
      {note.standing !== 'retracted' && note.quotes.map((id) => <QuotedThread key={id} id={id} />)}
      {note.futureDated && <Caution>Dated in the future: {formatDateTime(note.at)}</Caution>}
      {note.missingParentId && <Caution>It replies to a note that no relay has sent.</Caution>}
      {note.delivery && <Delivery delivery={note.delivery} />}
    </div>
  );
}

function QuotedThread({ id }: { id: string }): ReactNode {
  const thread = useThread(id);
  if (!thread) return null;

  return (
    <p className="text-muted">
      Refers to{' '}
      <Link to={threadRoute(id)} className="link">
        <bdi>{thread.title}</bdi>
      </Link>
    </p>
  );
}

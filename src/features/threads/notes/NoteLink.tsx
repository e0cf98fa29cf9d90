import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Isolated } from '../../../ui/Isolated.tsx';
import { withQuery } from '../../../ui/url.ts';
import { useNote } from '../data.ts';
import { Person } from '../people/Person.tsx';

const EXCERPT_LENGTH = 140;

/** Opens a note over the thread that is on show. */
export function NoteLink({ id, children }: { id: string; children: ReactNode }): ReactNode {
  return (
    <Link to={`~${withQuery(location.pathname, { note: id })}`} className="link tappable">
      {children}
    </Link>
  );
}

/** A note in two lines: who wrote it, and how it begins. */
export function NoteExcerpt({ id }: { id: string }): ReactNode {
  const note = useNote(id);
  if (!note) return null;

  const words = note.text.slice(0, EXCERPT_LENGTH).replace(/\s+/g, ' ').trim() || 'No text';

  return (
    <div className="wrap-anywhere">
      <Person id={note.author} />
      <p>
        <NoteLink id={id}>
          <Isolated text={note.text.length > EXCERPT_LENGTH ? `${words}…` : words} />
        </NoteLink>
      </p>
    </div>
  );
}

import { type ReactNode, useMemo } from 'react';
import type { Note } from '../../../model/thread.ts';
import { Bracket } from '../../../ui/Bracket.tsx';
import { plural } from '../../../ui/format.ts';
import { byDate, useAllNotes } from '../data.ts';
import { NoteBody } from '../notes/NoteBody.tsx';

const ASIDES_SHOWN = 50;

/** The canonical statement of a problem, with the replies to it that no thread holds. */
export function Request({ note }: { note: Note }): ReactNode {
  const notes = useAllNotes();
  const asides = useMemo(
    () => notes.filter((each) => each.role === 'aside' && each.parentId === note.id).sort(byDate),
    [notes, note.id],
  );

  return (
    <Bracket tone="frame" data-request={note.id}>
      <NoteBody note={note} />
      {asides.length > 0 && (
        <details className="mt-1">
          <summary className="text-control max-sm:py-3">
            {plural(asides.length, 'reply', 'replies')} outside the swarm
          </summary>
          <div className="mt-1 flex flex-col gap-2 pl-4">
            {asides.slice(0, ASIDES_SHOWN).map((aside) => (
              <NoteBody key={aside.id} note={aside} />
            ))}
            {asides.length > ASIDES_SHOWN && (
              <p className="text-muted">The first {ASIDES_SHOWN} are shown.</p>
            )}
          </div>
        </details>
      )}
    </Bracket>
  );
}

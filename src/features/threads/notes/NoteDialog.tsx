import type { ReactNode } from 'react';
import { npub } from '../../../sources/didactyl/nostr/identifiers.ts';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { Facts } from '../../../ui/Facts.tsx';
import { formatDateTime } from '../../../ui/format.ts';
import { Caution, Empty, Loading } from '../../../ui/states.tsx';
import { changeQueryString, useQueryString } from '../../../ui/url.ts';
import { useAllRead, useNote } from '../data.ts';
import { NoteActions } from './NoteActions.tsx';
import { NoteBody } from './NoteBody.tsx';
import { NoteExcerpt } from './NoteLink.tsx';
import { UnsentNotes } from './UnsentNotes.tsx';

/** The note that `?note=` names, whole, with where it came from. */
export function NoteDialog(): ReactNode {
  const id = useQueryString().get('note');
  const note = useNote(id);
  const allRead = useAllRead('notes');
  if (id === null) return null;

  const close = (): void => changeQueryString({ note: null });

  return (
    <Dialog title="Note" wide onClose={close}>
      <div className="flex flex-col gap-3">
        <UnsentNotes />
        {!note && allRead && <Empty>No relay has sent this note.</Empty>}
        {!note && !allRead && <Loading>Looking for this note</Loading>}
        {note?.standing === 'set-aside' && (
          <Caution>Set aside: its author is outside the policy.</Caution>
        )}
        {note && <NoteBody key={note.id} note={note} />}
        {note && (
          <Facts
            facts={[
              { label: 'In reply to', value: note.parentId && <NoteExcerpt id={note.parentId} /> },
              { label: 'Author’s key', value: npub(note.author), mono: true },
              { label: 'Dated by its author', value: formatDateTime(note.at) },
              { label: 'Served by', value: note.servedBy.join(', ') || 'no relay', mono: true },
              { label: 'Id', value: note.id, mono: true },
            ]}
          />
        )}
        <div className="flex flex-wrap items-center justify-between gap-3">
          <Button onClick={close}>Close</Button>
          {note?.threadId && <NoteActions note={note} />}
        </div>
      </div>
    </Dialog>
  );
}

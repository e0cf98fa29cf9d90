import clsx from 'clsx';
import { memo, type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import type { Thread } from '../../../model/thread.ts';
import { Button } from '../../../ui/Button.tsx';
import { formatCount, plural } from '../../../ui/format.ts';
import { LongList } from '../../../ui/LongList.tsx';
import { Section } from '../../../ui/Section.tsx';
import { useIsPhone } from '../../../ui/useMedia.ts';
import { AddToRoster } from '../compose/AddToRoster.tsx';
import { useAllNotes, useNote } from '../data.ts';
import { NoteActions } from '../notes/NoteActions.tsx';
import { Byline, NoteBody } from '../notes/NoteBody.tsx';
import { NoteLink } from '../notes/NoteLink.tsx';
import { outline } from './outline.ts';

export function Conversation({ thread }: { thread: Thread }): ReactNode {
  const notes = useDeferredValue(useAllNotes());
  const rows = useMemo(() => outline(notes, thread.id), [notes, thread.id]);
  const [showSetAside, setShowSetAside] = useState(false);
  const phone = useIsPhone();

  const toggle = thread.setAsideCount > 0 && (
    <Button small aria-pressed={showSetAside} onClick={() => setShowSetAside(!showSetAside)}>
      Show {formatCount(thread.setAsideCount)} set aside
    </Button>
  );

  return (
    <Section
      title="Conversation"
      detail={plural(thread.noteCount, 'reply', 'replies')}
      aside={toggle}
    >
      <LongList label="Conversation" rows={rows} by="id" measured rowHeight={76}>
        {({ id, depth }) => (
          <Entry id={id} depth={depth} phone={phone} showSetAside={showSetAside} />
        )}
      </LongList>
    </Section>
  );
}

interface EntryProps {
  id: string;
  depth: number;
  phone: boolean;
  showSetAside: boolean;
}

const Entry = memo(function Entry({ id, depth, phone, showSetAside }: EntryProps): ReactNode {
  const note = useNote(id);
  const [opened, setOpened] = useState(false);
  if (!note) return <div className="h-19" />;

  const setAside = note.standing === 'set-aside';
  const maxIndent = phone ? 3 : 6;
  const indent = Math.min(depth, maxIndent);

  const show = (
    <>
      <button type="button" className="link max-sm:min-h-11" onClick={() => setOpened(true)}>
        Set aside: show
      </button>
      <AddToRoster note={note} />
    </>
  );

  const tools = (
    <>
      {setAside && 'Set aside'}
      {depth > maxIndent && note.parentId && <NoteLink id={note.parentId}>Parent</NoteLink>}
      <NoteLink id={id}>{plural(note.servedBy.length, 'relay')}</NoteLink>
      <NoteActions note={note} />
    </>
  );

  return (
    <article data-note={id} data-standing={note.standing} className="flex">
      {depth > 0 && <span className="sr-only">Reply at depth {depth}.</span>}
      {Array.from({ length: indent }, (_, level) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the rails are all alike
        <span key={level} className="w-3 shrink-0 border-rule border-l-2 sm:w-5" />
      ))}
      <div className={clsx('min-w-0 flex-1 border-rule border-b py-2', setAside && 'text-muted')}>
        {setAside && !opened && !showSetAside ? (
          <Byline note={note} aside={show} />
        ) : (
          <div className="flex flex-col gap-1.5">
            <NoteBody note={note} aside={!phone && tools} />
            {phone && <div className="flex flex-wrap items-center gap-x-3 text-muted">{tools}</div>}
          </div>
        )}
      </div>
    </article>
  );
});

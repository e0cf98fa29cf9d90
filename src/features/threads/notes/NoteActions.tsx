import type { ReactNode } from 'react';
import type { Note } from '../../../model/thread.ts';
import { AddToRoster } from '../compose/AddToRoster.tsx';
import { ComposeButton } from '../compose/ComposeButton.tsx';

export function NoteActions({ note }: { note: Note }): ReactNode {
  const { id: noteId, type, standing, role } = note;
  const isFinishedWork = role === 'contribution' && (type === 'result' || type === 'synthesis');
  const canBeJudged = isFinishedWork && standing === 'counted';

  const button = (kind: 'reply' | 'review' | 'accept', label: string): ReactNode => (
    <ComposeButton small tone="quiet" intent={{ kind, noteId }}>
      {label}
    </ComposeButton>
  );

  return (
    <span className="flex flex-wrap gap-2">
      {button('reply', 'Reply')}
      {standing === 'set-aside' && <AddToRoster note={note} />}
      {canBeJudged && button('review', 'Review')}
      {canBeJudged && button('accept', 'Accept')}
    </span>
  );
}

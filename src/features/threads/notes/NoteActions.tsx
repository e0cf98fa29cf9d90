import type { ReactNode } from 'react';
import type { Note } from '../../../model/thread.ts';
import { ComposeButton } from '../compose/ComposeButton.tsx';

export function NoteActions({ note }: { note: Note }): ReactNode {
  const { id: noteId, type, standing, role } = note;
  const isFinishedWork = role === 'contribution' && (type === 'result' || type === 'synthesis');

  return (
    <span className="flex flex-wrap gap-2">
      <ComposeButton small tone="quiet" intent={{ kind: 'reply', noteId }}>
        Reply
      </ComposeButton>
      {isFinishedWork && standing === 'counted' && (
        <>
          <ComposeButton small tone="quiet" intent={{ kind: 'review', noteId }}>
            Review
          </ComposeButton>
          <ComposeButton small tone="quiet" intent={{ kind: 'accept', noteId }}>
            Accept
          </ComposeButton>
        </>
      )}
    </span>
  );
}

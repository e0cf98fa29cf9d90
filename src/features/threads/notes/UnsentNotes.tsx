import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { CONFIRM_WITHIN_MS } from '../../../model/decision.ts';
import type { Note, NoteDelivery } from '../../../model/thread.ts';
import { useNow } from '../../../store/clock.ts';
import { useReadOnly } from '../../../store/config.ts';
import { useAction } from '../../../store/mutations.ts';
import { Button } from '../../../ui/Button.tsx';
import { Isolated } from '../../../ui/Isolated.tsx';
import { Caution, Problem } from '../../../ui/states.tsx';
import { byDate, isUnsent, threadRoute, useAllNotes } from '../data.ts';
import { Refusals } from './Delivery.tsx';

/** The viewer's notes that no relay has taken. It stays in sight, since the note itself may not be. */
export function UnsentNotes(): ReactNode {
  const unsent = useAllNotes().filter(isUnsent).sort(byDate);

  return (
    <div className="sticky -top-2 z-20 max-h-[40dvh] overflow-y-auto bg-ground sm:-top-4">
      {unsent.map(
        (note) => note.delivery && <Unsent key={note.id} note={note} delivery={note.delivery} />,
      )}
    </div>
  );
}

function Unsent({ note, delivery }: { note: Note; delivery: NoteDelivery }): ReactNode {
  const now = useNow();
  const refused = delivery.state === 'rejected';
  if (!refused && now < delivery.queuedAt + CONFIRM_WITHIN_MS) return null;

  return (
    <div
      data-unsent={note.id}
      className="mb-3 flex flex-wrap items-center gap-x-4 gap-y-1 border-rule border-b py-2"
    >
      <div className="wrap-anywhere min-w-0 grow basis-64">
        {refused ? (
          <Problem>Not sent: every relay refused this note, so nobody has seen it.</Problem>
        ) : (
          <Caution>Not sent yet: no relay has taken this note. Swarmdeck keeps trying.</Caution>
        )}
        <Isolated className="line-clamp-2" text={note.text} />
        <Refusals relays={delivery.relays} />
      </div>
      {refused && <RetryOrDiscard noteId={note.id} />}
    </div>
  );
}

function RetryOrDiscard({ noteId }: { noteId: string }): ReactNode {
  const action = useAction('didactyl');
  const [path, navigate] = useLocation();
  if (useReadOnly()) return null;

  function discard(): void {
    action.mutate({ type: 'discard-note', noteId });
    if (path === threadRoute(noteId)) navigate('/threads', { replace: true });
  }

  return (
    <div className="flex flex-wrap gap-2">
      <Button small onClick={() => action.mutate({ type: 'retry-note', noteId })}>
        Retry
      </Button>
      <Button small tone="quiet" onClick={discard}>
        Discard
      </Button>
      {action.error && <Problem>{action.error.message}</Problem>}
    </div>
  );
}

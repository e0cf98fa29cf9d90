import { type ReactNode, useState } from 'react';
import { Dialog } from '../../../ui/Dialog.tsx';
import { useNote, useThread, useThreadSettings } from '../data.ts';
import { ComposeContext, type Intent } from './intent.ts';
import { AcceptForm, OutcomeForm, ReplyForm, ReviewForm, RosterForm } from './replies.tsx';
import { ThreadForm } from './ThreadForm.tsx';
import { useFields } from './useFields.ts';

const TITLES: Record<Intent['kind'], string> = {
  thread: 'New thread',
  'side-thread': 'New side thread',
  reply: 'Reply',
  review: 'Review',
  accept: 'Accept as solved',
  roster: 'Change the roster',
  outcome: 'Report to the parent thread',
};

const FORMS = { reply: ReplyForm, review: ReviewForm, accept: AcceptForm, roster: RosterForm };

/** Holds the one open form above the view, where a list that unmounts its rows cannot lose it. */
export function Composer({ children }: { children: ReactNode }): ReactNode {
  const [intent, setIntent] = useState<Intent | null>(null);
  const close = (): void => setIntent(null);

  return (
    <ComposeContext value={setIntent}>
      {children}
      {intent && (
        <Dialog title={TITLES[intent.kind]} onClose={close}>
          <Form intent={intent} close={close} />
        </Dialog>
      )}
    </ComposeContext>
  );
}

function Form({ intent, close }: { intent: Intent; close: () => void }): ReactNode {
  const parent = useNote('noteId' in intent ? intent.noteId : null);
  const thread = useThread(parent?.threadId ?? null);
  const { relays } = useThreadSettings();
  const about = intent.kind === 'outcome' ? intent.side.id : parent?.id;
  const fields = useFields(`${intent.kind} ${about}`);

  if (intent.kind === 'thread') return <ThreadForm fields={fields} close={close} />;
  if (!parent || !thread) return null;

  const relay = parent.servedBy[0] ?? relays[0] ?? '';
  const props = { thread, target: { rootId: thread.id, parent, relay }, fields, close };

  if (intent.kind === 'side-thread')
    return <ThreadForm parent={props.target} fields={fields} close={close} />;
  if (intent.kind === 'outcome') return <OutcomeForm {...props} side={intent.side} />;

  const Reply = FORMS[intent.kind];
  return <Reply {...props} />;
}

import { type ReactNode, useState } from 'react';
import type { Thread } from '../../../model/thread.ts';
import { type ReplyOptions, replyDraft } from '../../../sources/didactyl/nostr/drafts.ts';
import { parseKey } from '../../../sources/didactyl/nostr/identifiers.ts';
import { Check, Select, TextField } from '../../../ui/fields.tsx';
import { useThreadSettings } from '../data.ts';
import { NoteExcerpt } from '../notes/NoteLink.tsx';
import { NoteForm } from './NoteForm.tsx';
import { useSigningKey } from './SignWith.tsx';

interface ReplyProps {
  thread: Thread;
  target: Pick<ReplyOptions, 'rootId' | 'parent' | 'relay'>;
  close: () => void;
}

const TYPES = ['claim', 'progress', 'result', 'question', 'synthesis'];

const OWN_CONVENTION = 'This is Swarmdeck’s own convention: agents see an ordinary note.';

export function ReplyForm({ target, close }: ReplyProps): ReactNode {
  const [text, setText] = useState('');
  const [type, setType] = useState('');
  const [subtask, setSubtask] = useState('');
  const namesPart = type === 'claim' || type === 'result';

  return (
    <NoteForm
      label="Your reply"
      action="Send"
      draft={replyDraft(text, { ...target, type, subtask: namesPart ? subtask : '' })}
      onText={setText}
      onQueued={close}
      onCancel={close}
    >
      <NoteExcerpt id={target.parent.id} />
      <Select
        label="Type"
        hint="Every reply wakes the workers, and each wake costs them a model call."
        value={type}
        onChange={(event) => setType(event.target.value)}
      >
        <option value="">comment</option>
        {TYPES.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </Select>
      {namesPart && <PartField value={subtask} onChange={setSubtask} />}
    </NoteForm>
  );
}

export function ReviewForm({ target, close }: ReplyProps): ReactNode {
  const [text, setText] = useState('');
  const [verdict, setVerdict] = useState<'ok' | 'reject'>();
  const ownWork = useSigningKey() === target.parent.author;

  return (
    <NoteForm
      label="What you checked"
      action="Send review"
      draft={replyDraft(text, { ...target, type: 'review', verdict })}
      onText={setText}
      incomplete={!verdict && 'Choose a verdict.'}
      warning={ownWork && 'A review of your own note does not count.'}
      onQueued={close}
      onCancel={close}
    >
      <NoteExcerpt id={target.parent.id} />
      <fieldset className="flex flex-wrap gap-x-6">
        <legend className="text-muted">Verdict. {OWN_CONVENTION}</legend>
        <Check type="radio" name="verdict" label="Sound" onChange={() => setVerdict('ok')} />
        <Check type="radio" name="verdict" label="Reject" onChange={() => setVerdict('reject')} />
      </fieldset>
    </NoteForm>
  );
}

export function AcceptForm({ thread, target, close }: ReplyProps): ReactNode {
  const [text, setText] = useState('Accepted.');
  const { admins } = useThreadSettings();
  const key = useSigningKey();
  const entitled = key !== null && (key === thread.owner || admins.includes(key));

  return (
    <NoteForm
      label="Comment"
      action="Accept"
      draft={replyDraft(text, { ...target, type: 'accept' })}
      onText={setText}
      warning={
        !entitled &&
        'It counts only from an admin or whoever asked, and your key is not known as either.'
      }
      onQueued={close}
      onCancel={close}
    >
      <NoteExcerpt id={target.parent.id} />
      <p className="text-muted">{OWN_CONVENTION}</p>
    </NoteForm>
  );
}

export function RosterForm({ target, close }: ReplyProps): ReactNode {
  const [text, setText] = useState('Roster change.');
  const [typedKey, setTypedKey] = useState('');
  const [remove, setRemove] = useState(false);

  const key = parseKey(typedKey);
  const change = remove ? 'remove' : 'add';
  const member: ReplyOptions['member'] = key.ok ? { key: key.value, change } : undefined;

  return (
    <NoteForm
      label="Comment"
      action={remove ? 'Remove' : 'Add'}
      draft={replyDraft(text, { ...target, type: 'roster', member })}
      onText={setText}
      incomplete={!key.ok && (typedKey ? key.reason : 'Give the member’s public key.')}
      onQueued={close}
      onCancel={close}
    >
      <TextField
        mono
        label="Member’s public key"
        hint={OWN_CONVENTION}
        value={typedKey}
        onChange={(event) => setTypedKey(event.target.value)}
      />
      <Check label="Remove this member" checked={remove} onChange={() => setRemove(!remove)} />
    </NoteForm>
  );
}

export function OutcomeForm({ target, side, close }: ReplyProps & { side: Thread }): ReactNode {
  const [text, setText] = useState('');
  const [subtask, setSubtask] = useState('');

  return (
    <NoteForm
      label="What this side thread concluded"
      action="Post result"
      draft={replyDraft(text, { ...target, type: 'result', subtask, quote: side })}
      onText={setText}
      onQueued={close}
      onCancel={close}
    >
      <PartField value={subtask} onChange={setSubtask} />
    </NoteForm>
  );
}

function PartField(props: { value: string; onChange: (value: string) => void }): ReactNode {
  return (
    <TextField
      mono
      label="Part (optional)"
      placeholder="201-400"
      maxLength={100}
      value={props.value}
      onChange={(event) => props.onChange(event.target.value)}
    />
  );
}

import { type ComponentProps, type ReactNode, useState } from 'react';
import type { Thread } from '../../../model/thread.ts';
import { type ReplyOptions, replyDraft } from '../../../sources/didactyl/nostr/drafts.ts';
import { parseKey } from '../../../sources/didactyl/nostr/identifiers.ts';
import { Check, Options, Select, TextField } from '../../../ui/fields.tsx';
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

type Wiring = Pick<ComponentProps<typeof NoteForm>, 'draft' | 'onText' | 'onQueued' | 'onCancel'>;

/** Holds a reply's text, and makes the draft from it and the form's other fields. */
function useReply(props: ReplyProps, fields: Partial<ReplyOptions>, opening = ''): Wiring {
  const [text, onText] = useState(opening);
  const draft = replyDraft(text, { ...props.target, ...fields });

  return { draft, onText, onQueued: props.close, onCancel: props.close };
}

export function ReplyForm(props: ReplyProps): ReactNode {
  const [type, setType] = useState('');
  const [subtask, setSubtask] = useState('');
  const namesPart = type === 'claim' || type === 'result';
  const form = useReply(props, { type, subtask: namesPart ? subtask : '' });

  return (
    <NoteForm label="Your reply" action="Send" {...form}>
      <NoteExcerpt id={props.target.parent.id} />
      <Select
        label="Type"
        hint="Every reply wakes the workers, and each wake costs them a model call."
        value={type}
        onChange={(event) => setType(event.target.value)}
      >
        <option value="">comment</option>
        <Options of={TYPES.map((each) => [each, each])} />
      </Select>
      {namesPart && <PartField value={subtask} onChange={setSubtask} />}
    </NoteForm>
  );
}

export function ReviewForm(props: ReplyProps): ReactNode {
  const [verdict, setVerdict] = useState<'ok' | 'reject'>();
  const ownWork = useSigningKey() === props.target.parent.author;
  const form = useReply(props, { type: 'review', verdict });

  return (
    <NoteForm
      label="What you checked"
      action="Send review"
      {...form}
      incomplete={!verdict && 'Choose a verdict.'}
      warning={ownWork && 'A review of your own note does not count.'}
    >
      <NoteExcerpt id={props.target.parent.id} />
      <fieldset className="flex flex-wrap gap-x-6">
        <legend className="text-muted">Verdict. {OWN_CONVENTION}</legend>
        <Check type="radio" name="verdict" label="Sound" onChange={() => setVerdict('ok')} />
        <Check type="radio" name="verdict" label="Reject" onChange={() => setVerdict('reject')} />
      </fieldset>
    </NoteForm>
  );
}

export function AcceptForm(props: ReplyProps): ReactNode {
  const { admins } = useThreadSettings();
  const key = useSigningKey();
  const entitled = key !== null && (key === props.thread.owner || admins.includes(key));
  const form = useReply(props, { type: 'accept' }, 'Accepted.');

  return (
    <NoteForm
      label="Comment"
      action="Accept"
      {...form}
      warning={
        !entitled &&
        'It counts only from an admin or whoever asked, and your key is not known as either.'
      }
    >
      <NoteExcerpt id={props.target.parent.id} />
      <p className="text-muted">{OWN_CONVENTION}</p>
    </NoteForm>
  );
}

export function RosterForm(props: ReplyProps): ReactNode {
  const [typedKey, setTypedKey] = useState('');
  const [remove, setRemove] = useState(false);

  const key = parseKey(typedKey);
  const change = remove ? 'remove' : 'add';
  const member: ReplyOptions['member'] = key.ok ? { key: key.value, change } : undefined;
  const form = useReply(props, { type: 'roster', member }, 'Roster change.');

  return (
    <NoteForm
      label="Comment"
      action={remove ? 'Remove' : 'Add'}
      {...form}
      incomplete={!key.ok && (typedKey ? key.reason : 'Give the member’s public key.')}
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

export function OutcomeForm(props: ReplyProps & { side: Thread }): ReactNode {
  const [subtask, setSubtask] = useState('');
  const form = useReply(props, { type: 'result', subtask, quote: props.side });

  return (
    <NoteForm label="What this side thread concluded" action="Post result" {...form}>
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

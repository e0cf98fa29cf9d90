import type { ComponentProps, ReactNode } from 'react';
import type { Thread } from '../../../model/thread.ts';
import {
  describeRosterChange,
  type ReplyOptions,
  type RosterChange,
  replyDraft,
} from '../../../sources/didactyl/nostr/drafts.ts';
import { parseKey } from '../../../sources/didactyl/nostr/identifiers.ts';
import { Check, Options, Select, TextField } from '../../../ui/fields.tsx';
import { useThread, useThreadSettings } from '../data.ts';
import { NoteExcerpt } from '../notes/NoteLink.tsx';
import { NoteForm } from './NoteForm.tsx';
import { useSigningKey } from './SignWith.tsx';
import type { Fields } from './useFields.ts';

interface ReplyProps {
  thread: Thread;
  target: Pick<ReplyOptions, 'rootId' | 'parent' | 'relay'>;
  fields: Fields;
  close: () => void;
}

const TYPES = ['claim', 'progress', 'result', 'question', 'synthesis'];

const OWN_CONVENTION = 'This is Swarmdeck’s own convention: agents see an ordinary note.';

type Wiring = Pick<
  ComponentProps<typeof NoteForm>,
  'draft' | 'fields' | 'opening' | 'onQueued' | 'onClose'
>;

/** Makes the draft from the reply's text and the form's other fields. */
function wire(
  { target, fields, close }: ReplyProps,
  options: Partial<ReplyOptions>,
  opening = '',
): Wiring {
  const draft = replyDraft(fields.text ?? opening, { ...target, ...options });
  return { draft, fields, opening, onQueued: close, onClose: close };
}

/** The viewer's own notes always count here, which would hide that they count for nobody else. */
function useRosterWarning({ declaredPolicy, familyId, members }: Thread): string | false {
  const { admins, queens } = useThreadSettings();
  const top = useThread(familyId);
  const key = useSigningKey();
  const admitted = [top?.author, ...members, ...admins, ...queens].some((each) => each === key);

  return (
    declaredPolicy === 'roster' &&
    !admitted &&
    'Your key is not on this thread’s roster, so this note will not count for anyone else. Ask the thread’s author to add you.'
  );
}

export function ReplyForm(props: ReplyProps): ReactNode {
  const { type = '', subtask, change } = props.fields;
  const namesPart = type === 'claim' || type === 'result';
  const form = wire(props, { type, subtask: namesPart ? subtask : '' });
  const warning = useRosterWarning(props.thread);

  return (
    <NoteForm label="Your reply" action="Send" {...form} warning={warning}>
      <NoteExcerpt id={props.target.parent.id} />
      <Select
        label="Type"
        hint="Every reply wakes the workers, and each wake costs them a model call."
        value={type}
        onChange={(event) => change({ type: event.target.value })}
      >
        <option value="">comment</option>
        <Options of={TYPES.map((each) => [each, each])} />
      </Select>
      {namesPart && <PartField fields={props.fields} />}
    </NoteForm>
  );
}

export function ReviewForm(props: ReplyProps): ReactNode {
  const { verdict, change } = props.fields;
  const warning = useRosterWarning(props.thread);
  const ownWork = useSigningKey() === props.target.parent.author;
  const form = wire(props, { type: 'review', verdict });

  return (
    <NoteForm
      label="What you checked"
      action="Send review"
      {...form}
      incomplete={!verdict && 'Choose a verdict.'}
      warning={ownWork ? 'A review of your own note does not count.' : warning}
    >
      <NoteExcerpt id={props.target.parent.id} />
      <fieldset className="flex flex-wrap gap-x-6">
        <legend className="text-muted">Verdict. {OWN_CONVENTION}</legend>
        <Check
          type="radio"
          name="verdict"
          label="Sound"
          checked={verdict === 'ok'}
          onChange={() => change({ verdict: 'ok' })}
        />
        <Check
          type="radio"
          name="verdict"
          label="Reject"
          checked={verdict === 'reject'}
          onChange={() => change({ verdict: 'reject' })}
        />
      </fieldset>
    </NoteForm>
  );
}

export function AcceptForm(props: ReplyProps): ReactNode {
  const { admins } = useThreadSettings();
  const key = useSigningKey();
  const entitled = key !== null && (key === props.thread.owner || admins.includes(key));
  const form = wire(props, { type: 'accept' }, 'Accepted.');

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
  const { memberKey = '', remove = false, text = '', change } = props.fields;

  const key = parseKey(memberKey);
  const member: RosterChange | undefined = key.ok
    ? { key: key.value, change: remove ? 'remove' : 'add' }
    : undefined;
  const content = member ? `${describeRosterChange(member)}\n${text}`.trim() : text;

  return (
    <NoteForm
      label="Comment (optional)"
      action={remove ? 'Remove' : 'Add'}
      {...wire(props, {})}
      draft={replyDraft(content, { ...props.target, type: 'roster', member })}
      incomplete={!key.ok && (memberKey ? key.reason : 'Give the member’s public key.')}
    >
      <TextField
        mono
        label="Member’s public key"
        hint={memberKey && !key.ok ? key.reason : OWN_CONVENTION}
        value={memberKey}
        onChange={(event) => change({ memberKey: event.target.value })}
      />
      <Check
        label="Remove this member"
        checked={remove}
        onChange={() => change({ remove: !remove })}
      />
    </NoteForm>
  );
}

export function OutcomeForm(props: ReplyProps & { side: Thread }): ReactNode {
  const form = wire(props, { type: 'result', subtask: props.fields.subtask, quote: props.side });
  const warning = useRosterWarning(props.thread);

  return (
    <NoteForm
      label="What this side thread concluded"
      action="Post result"
      {...form}
      warning={warning}
    >
      <PartField fields={props.fields} />
    </NoteForm>
  );
}

function PartField({ fields }: { fields: Fields }): ReactNode {
  return (
    <TextField
      mono
      label="Part (optional)"
      placeholder="201-400"
      maxLength={100}
      value={fields.subtask ?? ''}
      onChange={(event) => fields.change({ subtask: event.target.value })}
    />
  );
}

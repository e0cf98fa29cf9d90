import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { POLICIES } from '../../../model/thread.ts';
import { threadDraft } from '../../../sources/didactyl/nostr/drafts.ts';
import { Select, TextField } from '../../../ui/fields.tsx';
import { threadRoute } from '../data.ts';
import { POLICY_WORDS } from '../words.ts';
import { NoteForm } from './NoteForm.tsx';
import type { Fields } from './useFields.ts';

interface ThreadFormProps {
  /** Given for a side thread, which takes its parent's policy. */
  parent?: { rootId: string; relay: string };
  fields: Fields;
  close: () => void;
}

export function ThreadForm({ parent, fields, close }: ThreadFormProps): ReactNode {
  const { title = '', text = '', policy } = fields;
  const [, navigate] = useLocation();

  return (
    <NoteForm
      label="Problem"
      action="Start"
      draft={threadDraft(text, { title, policy, parent })}
      fields={fields}
      incomplete={title.trim() === '' && 'Give it a title.'}
      onQueued={(id) => navigate(threadRoute(id))}
      onClose={close}
    >
      <TextField
        label="Title"
        maxLength={200}
        value={title}
        onChange={(event) => fields.change({ title: event.target.value })}
      />
      {!parent && (
        <Select
          label="Policy"
          hint="Swarmdeck’s own tag: agents and other clients do not read it."
          value={policy ?? ''}
          onChange={({ target }) =>
            fields.change({ policy: POLICIES.find((each) => each === target.value) })
          }
        >
          <option value="">{POLICY_WORDS.open.name}</option>
          <option value="wot">{POLICY_WORDS.wot.name}</option>
          <option value="roster">{POLICY_WORDS.roster.name}</option>
        </Select>
      )}
    </NoteForm>
  );
}

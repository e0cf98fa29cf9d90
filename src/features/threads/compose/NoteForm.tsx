import type { FormEvent, KeyboardEvent, ReactNode } from 'react';
import { addressesQueen, unpublishableBecause } from '../../../sources/didactyl/nostr/drafts.ts';
import type { Draft } from '../../../sources/didactyl/nostr/event.ts';
import { unclearedBecause, useClearedWords } from '../../../store/nostr/secretCheck.ts';
import { Button } from '../../../ui/Button.tsx';
import { TextArea } from '../../../ui/fields.tsx';
import { Caution, Problem } from '../../../ui/states.tsx';
import { useThreadSettings } from '../data.ts';
import SecretWarning from './SecretWarning.tsx';
import { SignWith, useSigningMethod } from './SignWith.tsx';
import type { Fields } from './useFields.ts';
import { usePublish } from './usePublish.ts';

interface NoteFormProps {
  label: string;
  placeholder?: string;
  /** What the text reads until the person changes it. */
  opening?: string;
  /** The verb on the button. */
  action: string;
  draft: Draft;
  fields: Fields;
  /** Why the other fields do not make a note yet. */
  incomplete?: string | null | false;
  warning?: string | null | false;
  /** The note is queued. If no relay takes it, `UnsentNotes` says so. */
  onQueued: (id: string) => void;
  onClose?: () => void;
  children?: ReactNode;
}

export function NoteForm(props: NoteFormProps): ReactNode {
  const { label, placeholder, action, draft, fields, incomplete, warning, onQueued, onClose } =
    props;
  const { relays } = useThreadSettings();
  const method = useSigningMethod();
  const publish = usePublish(fields.clear);

  const objection = unpublishableBecause(draft);
  const uncleared = useClearedWords((cleared) => unclearedBecause(draft, cleared));
  const offBecause = publish.isPending
    ? 'Waiting for the signer.'
    : incomplete || objection || uncleared;

  function submit(event: FormEvent | KeyboardEvent): void {
    event.preventDefault();
    if (!offBecause) publish.mutate(draft, { onSuccess: onQueued });
  }

  function cancel(): void {
    fields.clear();
    onClose?.();
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-2">
      {props.children}
      <TextArea
        label={label}
        placeholder={placeholder}
        rows={onClose ? 4 : 2}
        value={fields.text ?? props.opening ?? ''}
        onChange={(event) => fields.change({ text: event.target.value })}
        onKeyDown={(event) =>
          event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event)
        }
      />

      {draft.content.trim() !== '' && (objection || incomplete) && (
        <Problem>{objection || incomplete}</Problem>
      )}
      {!objection && <SecretWarning draft={draft} />}
      {warning && <Caution>{warning}</Caution>}
      {draft.tags.length > 0 && addressesQueen(draft.content) && (
        <Caution>
          A queen reads all her admin’s notes, so “my queen” may start another swarm.
        </Caution>
      )}
      {publish.error && <Problem>{publish.error.message}</Problem>}

      <p className="wrap-anywhere text-muted">
        Goes to <span className="font-mono">{relays.join(', ')}</span>. Notes are public and cannot
        be recalled.
      </p>

      <div className="flex flex-wrap items-end justify-between gap-3">
        <SignWith method={method} />
        <div className="ml-auto flex gap-3">
          {onClose &&
            (publish.isPending ? (
              <Button onClick={onClose}>Close</Button>
            ) : (
              <Button onClick={cancel}>Cancel</Button>
            ))}
          <Button type="submit" tone="good" offBecause={offBecause}>
            {action}
          </Button>
        </div>
      </div>
    </form>
  );
}

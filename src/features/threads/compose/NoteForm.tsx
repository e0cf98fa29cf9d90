import { useMutation } from '@tanstack/react-query';
import { type FormEvent, type KeyboardEvent, type ReactNode, useRef } from 'react';
import { addressesQueen, unpublishableBecause } from '../../../sources/didactyl/nostr/drafts.ts';
import type { Draft } from '../../../sources/didactyl/nostr/event.ts';
import { act } from '../../../store/actions.ts';
import { unclearedBecause, useClearedWords } from '../../../store/nostr/secretCheck.ts';
import { signAsViewer } from '../../../store/nostr/signer.ts';
import { Button } from '../../../ui/Button.tsx';
import { TextArea } from '../../../ui/fields.tsx';
import { Caution, Problem } from '../../../ui/states.tsx';
import { useThreadSettings } from '../data.ts';
import SecretWarning from './SecretWarning.tsx';
import { SignWith, useSigningMethod } from './SignWith.tsx';

interface NoteFormProps {
  label: string;
  placeholder?: string;
  /** The verb on the button. */
  action: string;
  draft: Draft;
  onText: (text: string) => void;
  /** Why the other fields do not make a note yet. */
  incomplete?: string | null | false;
  warning?: string | null | false;
  /** The note is queued. What the relays make of it shows on the note itself. */
  onQueued: (id: string) => void;
  onCancel?: () => void;
  children?: ReactNode;
}

export function NoteForm(props: NoteFormProps): ReactNode {
  const { label, placeholder, action, draft, onText, incomplete, warning, onQueued, onCancel } =
    props;
  const { relays } = useThreadSettings();
  const method = useSigningMethod();
  const sending = useRef(false);

  const publish = useMutation({
    async mutationFn() {
      const signed = await signAsViewer(draft, method);
      await act('didactyl', { type: 'publish-note', signed });
      return signed.id;
    },
    onSettled() {
      sending.current = false;
    },
  });

  const objection = unpublishableBecause(draft);
  const uncleared = useClearedWords((cleared) => unclearedBecause(draft, cleared));
  const offBecause = publish.isPending
    ? 'Waiting for the signer.'
    : incomplete || objection || uncleared;

  function submit(event: FormEvent | KeyboardEvent): void {
    event.preventDefault();

    // A second click can come before the first has been drawn, and would sign a second note.
    if (offBecause || sending.current) return;
    sending.current = true;
    publish.mutate(undefined, { onSuccess: onQueued });
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-2">
      {props.children}
      <TextArea
        label={label}
        placeholder={placeholder}
        rows={onCancel ? 4 : 2}
        value={draft.content}
        onChange={(event) => onText(event.target.value)}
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
          {onCancel && <Button onClick={onCancel}>Cancel</Button>}
          <Button type="submit" tone="good" offBecause={offBecause}>
            {action}
          </Button>
        </div>
      </div>
    </form>
  );
}

import type { ReactNode } from 'react';
import type { Note } from '../../../model/thread.ts';
import {
  describeRosterChange,
  type RosterChange,
  replyDraft,
} from '../../../sources/didactyl/nostr/drafts.ts';
import { useReadOnly } from '../../../store/config.ts';
import { Button } from '../../../ui/Button.tsx';
import { Problem } from '../../../ui/states.tsx';
import { useKeepsRoster, useNote, useThread } from '../data.ts';
import { usePublish } from './usePublish.ts';

/** Admits the author of a note that was set aside. */
export function AddToRoster({ note }: { note: Note }): ReactNode {
  const thread = useThread(note.threadId);
  const root = useNote(thread?.familyId ?? null);
  const keepsRoster = useKeepsRoster(thread);
  const publish = usePublish();
  if (useReadOnly() || !keepsRoster || !root) return null;

  const member: RosterChange = { key: note.author, change: 'add' };
  const draft = replyDraft(describeRosterChange(member), {
    rootId: root.id,
    parent: root,
    relay: root.servedBy[0] ?? '',
    type: 'roster',
    member,
  });

  return (
    <>
      <Button
        small
        tone="quiet"
        title="Publishes a note that adds this author to the thread’s roster."
        offBecause={publish.isPending && 'Waiting for the signer.'}
        onClick={() => publish.mutate(draft)}
      >
        Add to roster
      </Button>
      {publish.error && <Problem>{publish.error.message}</Problem>}
    </>
  );
}

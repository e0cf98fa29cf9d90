import type { Draft } from '../../../sources/didactyl/nostr/event.ts';
import { act } from '../../../store/actions.ts';
import { type Sending, useSend } from '../../../store/mutations.ts';
import { signAsViewer } from '../../../store/nostr/signer.ts';

/** Signs a note and queues it. Its result is the note's id. */
export function usePublish(onQueued?: () => void): Sending<Draft, string> {
  return useSend(async (draft: Draft) => {
    const signed = await signAsViewer(draft);
    await act('didactyl', { type: 'publish-note', signed });

    onQueued?.();
    return signed.id;
  });
}

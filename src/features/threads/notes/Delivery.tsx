import type { ReactNode } from 'react';
import type { NoteDelivery } from '../../../model/thread.ts';
import { Status } from '../../../ui/Status.tsx';
import type { Wording } from '../words.ts';

const WORDS: Record<NoteDelivery['state'], Wording> = {
  queued: { signal: 'busy', word: 'Queued: no relay has taken it yet' },
  'relay-accepted': { signal: 'done', word: 'Relay-accepted' },
  'peer-observed': { signal: 'done', word: 'Peer-observed' },
  rejected: { signal: 'failed', word: 'Rejected by every relay' },
};

export function Delivery({ delivery: { state, relays } }: { delivery: NoteDelivery }): ReactNode {
  const { signal, word } = WORDS[state];
  const accepted = relays.filter((relay) => relay.state === 'accepted').length;

  return (
    <div data-delivery={state} className="wrap-anywhere">
      <Status signal={signal}>
        {word}
        {accepted > 0 && ` · relays: ${accepted} of ${relays.length}`}
      </Status>
      {relays
        .filter((relay) => relay.state === 'refused')
        .map(({ url, reason }) => (
          <p key={url} className="text-muted">
            {url} refused it: <bdi>{reason}</bdi>
          </p>
        ))}
    </div>
  );
}

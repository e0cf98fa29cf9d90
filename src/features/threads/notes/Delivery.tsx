import type { ReactNode } from 'react';
import type { NoteDelivery } from '../../../model/thread.ts';
import { type Look, Status } from '../../../ui/Status.tsx';

const WORDS: Record<NoteDelivery['state'], Look> = {
  queued: { signal: 'busy', label: 'Queued: no relay has taken it yet' },
  'relay-accepted': { signal: 'done', label: 'Relay-accepted' },
  'peer-observed': { signal: 'done', label: 'Peer-observed' },
  rejected: { signal: 'failed', label: 'Not sent: every relay refused it' },
};

export function Delivery({ delivery: { state, relays } }: { delivery: NoteDelivery }): ReactNode {
  const { signal, label } = WORDS[state];
  const accepted = relays.filter((relay) => relay.state === 'accepted').length;

  return (
    <div data-delivery={state} className="wrap-anywhere">
      <Status signal={signal}>
        {label}
        {accepted > 0 && ` · relays: ${accepted} of ${relays.length}`}
      </Status>
      <Refusals relays={relays} />
    </div>
  );
}

export function Refusals({ relays }: Pick<NoteDelivery, 'relays'>): ReactNode {
  return relays
    .filter((relay) => relay.state === 'refused')
    .map(({ url, reason }) => (
      <p key={url} className="text-muted">
        {url} refused it: <bdi>{reason}</bdi>
      </p>
    ));
}

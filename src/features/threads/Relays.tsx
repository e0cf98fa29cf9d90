import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { LinkState, RelayStatus } from '../../model/link.ts';
import { authDraft } from '../../sources/didactyl/nostr/drafts.ts';
import { act } from '../../store/actions.ts';
import { useReadOnly } from '../../store/config.ts';
import { signAsViewer } from '../../store/nostr/signer.ts';
import { useLink } from '../../store/rows.ts';
import { Button } from '../../ui/Button.tsx';
import { formatCount } from '../../ui/format.ts';
import { Section } from '../../ui/Section.tsx';
import { type Look, StatusOf } from '../../ui/Status.tsx';
import { Caution, Problem } from '../../ui/states.tsx';
import { useChangeSetting, useThreadSettings } from './data.ts';

const STATES: Record<LinkState, Look> = {
  connecting: { signal: 'busy', label: 'Connecting' },
  live: { signal: 'live', label: 'Live' },
  stalled: { signal: 'warning', label: 'Stalled' },
  down: { signal: 'failed', label: 'Down' },
  'sign-in': { signal: 'needs-you', label: 'Sign in' },
};

const CATCHING_UP: Look = { signal: 'busy', label: 'Catching up' };

/** `hints` are relays that a thread mentions and that are not in use. */
export function Relays({ hints = [] }: { hints?: string[] }): ReactNode {
  const link = useLink('didactyl');
  const change = useChangeSetting();

  return (
    <Section title="Relays">
      <ul className="flex flex-col gap-2">
        {link?.relays?.map((relay) => (
          <RelayLine key={relay.url} relay={relay} />
        ))}
        {hints.map((url) => (
          <li key={url} className="flex flex-wrap items-center justify-between gap-x-3">
            <span className="wrap-anywhere min-w-0 text-muted">
              <span className="font-mono">{url}</span> is mentioned here
            </span>
            <Button
              small
              tone="quiet"
              aria-label={`Connect to ${url}`}
              onClick={() => change.mutate({ name: 'relays', entry: url, listed: true })}
            >
              Connect
            </Button>
          </li>
        ))}
      </ul>
      {change.error && <Problem>{change.error.message}</Problem>}
      {link?.refusals.map(({ reason, count }) => (
        <Caution key={reason} className="mt-1">
          {reason}: {formatCount(count)} refused
        </Caution>
      ))}
    </Section>
  );
}

function RelayLine({ relay }: { relay: RelayStatus }): ReactNode {
  const { url, state, catchingUp, trouble, challenge } = relay;
  const { configured } = useThreadSettings();
  const change = useChangeSetting();

  return (
    <li data-relay={url} data-state={state}>
      <div className="flex flex-wrap items-center gap-x-3">
        <span className="wrap-anywhere mr-auto min-w-0 font-mono">{url}</span>
        <StatusOf look={catchingUp ? CATCHING_UP : STATES[state]} />
        {!configured.relays.includes(url) && (
          <Button
            small
            tone="quiet"
            aria-label={`Disconnect from ${url}`}
            onClick={() => change.mutate({ name: 'relays', entry: url, listed: false })}
          >
            Disconnect
          </Button>
        )}
      </div>
      {change.error && <Problem>{change.error.message}</Problem>}
      {trouble && <Caution>{trouble}</Caution>}
      {challenge !== null && <Identify url={url} challenge={challenge} />}
    </li>
  );
}

function Identify({ url, challenge }: { url: string; challenge: string }): ReactNode {
  const readOnly = useReadOnly();
  const identify = useMutation({
    async mutationFn() {
      const signed = await signAsViewer(authDraft(url, challenge));
      return act('didactyl', { type: 'authenticate-relay', url, signed });
    },
  });

  return (
    <div className="mt-1 flex flex-col items-start gap-1">
      <p className="text-muted">Answering lets this relay tie your public key to what you read.</p>
      <Button
        small
        offBecause={readOnly && 'This console is read-only.'}
        onClick={() => identify.mutate()}
      >
        Identify myself
      </Button>
      {identify.error && <Problem>{identify.error.message}</Problem>}
    </div>
  );
}

/** Stands above what it qualifies, since the list of relays may be a screen away. */
export function Freshness(): ReactNode {
  const link = useLink('didactyl');
  if (!link) return null;

  if (link.state !== 'live' && link.state !== 'connecting') {
    return <Caution>No relay is being read, so this may be out of date.</Caution>;
  }
  return link.relays?.some((relay) => relay.trouble !== null) ? (
    <Caution>A relay has a problem, so notes may be missing. See Relays.</Caution>
  ) : null;
}

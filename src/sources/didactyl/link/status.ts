import type { Diagnosis, LinkState, LinkStatus, RelayStatus } from '../../../model/link.ts';

/** The connection is as good as its best relay. */
const BEST_FIRST: LinkState[] = ['live', 'sign-in', 'connecting', 'stalled', 'down'];

export function linkStatus(relays: RelayStatus[], mistakes: string[]): Partial<LinkStatus> {
  const live = relays.filter((relay) => relay.state === 'live');
  const state = BEST_FIRST.find((each) => relays.some((relay) => relay.state === each)) ?? 'down';

  const troubled = relays.filter((relay) => relay.trouble !== null);
  const remedy = 'Correct the configuration and restart the console.';

  return {
    state,
    catchingUp: live.length > 0 && live.every((relay) => relay.catchingUp),
    detail: relays.length > 1 ? `${live.length} of ${relays.length} relays` : null,
    problems: [...troubled.map(diagnose), ...mistakes.map((cause) => ({ cause, remedy }))],
    blindSpots:
      live.length > 0 && live.length < relays.length
        ? ['A relay is not connected, so a question asked only there is missing.']
        : [],
    facts: relays.map(({ url }) => ({ label: 'Relay', value: url, mono: true })),
    relays,
  };
}

function diagnose({ url, state, trouble, challenge }: RelayStatus): Diagnosis {
  const cause = `${url}: ${trouble}`;

  if (challenge !== null) return { cause, remedy: 'Identify yourself to it in Threads.' };
  if (state === 'live') return { cause, remedy: 'Add another relay that holds the same notes.' };

  return { cause, remedy: 'Check that it is running. A page served over HTTPS needs wss://.' };
}

import { type Swarm, startSwarm } from './swarm.ts';

/** Shorter than the workers' patience, so that a dead worker's claim shows as stale first. */
const STALE_AFTER_SECONDS = 20;

/** About half a day of the demo's threads. */
const KEPT_EVENTS = 2_000;

const OPENING_REQUESTS = [
  'My queen, draft a hosting plan for the documentation site.',
  'My queen, how many people live in the five largest cities tagged #poc-city?',
];

export interface DemoSwarm extends Swarm {
  settings: Swarm['settings'] & { staleAfter: number };
}

/** A swarm at a watchable pace, with one thread being worked on and one waiting for a person. */
export async function startDemoSwarm(): Promise<DemoSwarm> {
  const swarm = await startSwarm({ paceMs: 900, patienceMs: 30_000, openToAnyone: true });

  // The profiles, and the notes that the search problems need, are in by now and stay.
  swarm.relay.store.capLaterEvents(KEPT_EVENTS);

  for (const request of OPENING_REQUESTS) swarm.ask(request);
  return { ...swarm, settings: { ...swarm.settings, staleAfter: STALE_AFTER_SECONDS } };
}

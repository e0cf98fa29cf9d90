import type { OpenRequests, OwnRequests } from './pageRequests.ts';
import { bearsOnRequests } from './requestInput.ts';

/**
 * For a page that reads the server's log. The server rules on its requests, so it fetches the rules
 * only if its journal turns out to hold some from a time when it listened alone.
 */
export const requestsOnDemand: OpenRequests = (config, fleet, listener) => {
  const waiting: ((requests: OwnRequests) => void)[] = [];
  let requests: OwnRequests | undefined;
  let inForce = '';

  async function load(): Promise<void> {
    const { openRequests } = await import('./pageRequests.ts');

    requests ??= openRequests(config, fleet, listener);
    for (const step of waiting.splice(0)) step(requests);
  }

  return {
    take(input, arrivedAt) {
      if (requests) return requests.take(input, arrivedAt);

      waiting.push((loaded) => loaded.take(input, arrivedAt));

      // If the code cannot be fetched now, the next input tries again.
      load().catch(() => {});
    },

    enforce(guardrails, at) {
      if (requests) return requests.enforce(guardrails, at);
      if (JSON.stringify(guardrails) === inForce) return false;

      inForce = JSON.stringify(guardrails);
      waiting.push((loaded) => loaded.enforce(guardrails, at));

      return true;
    },

    // Until the rules are here to say, nothing that they may need is dropped from the journal.
    restsOn: (input) =>
      requests?.restsOn(input) ?? (input.kind !== 'event' || bearsOnRequests(input)),

    catchUp: () => requests?.catchUp(),
    recordOf: (id, now) => requests?.recordOf(id, now),
    ofEvent: (eventId) => requests?.ofEvent(eventId),
    attempt: (id) => requests?.attempt(id),
    isRulingDenial: (eventId) => requests?.isRulingDenial(eventId) ?? false,
    needsPersonIn: (thread, now) => requests?.needsPersonIn(thread, now) ?? false,
    decisionOf: (id, now) => requests?.decisionOf(id, now) ?? null,
  };
};

import { idsOf } from '../../../src/decisions/actor.ts';
import type { Reading } from '../../../src/sources/graymatter/link/frames.ts';
import type { Agent } from '../../access/caller.ts';
import { checkRoom } from '../../api/requests.ts';
import type { Write } from '../../db/database.ts';
import type { StoreDeps } from '../../decisions/scope.ts';
import { eventIn, type Incoming } from '../log/entry.ts';
import { type Added, REQUEST_TOPIC } from '../log/insert.ts';
import type { EventLog } from '../log/log.ts';
import { addressed, agentsEvent, isFromHook, refusalOf } from './admit.ts';
import { usualDestination } from './destinations.ts';
import { sealed } from './originals.ts';
import type { Ownership } from './ownership.ts';
import { EventRate } from './rateLimit.ts';

/** Checks what agents send, over STOMP and HTTP alike. */
export class AgentIntake {
  readonly #log: EventLog;
  readonly #ownership: Ownership;
  readonly #deps: StoreDeps;
  readonly #rate = new EventRate();

  constructor(log: EventLog, ownership: Ownership, deps: StoreDeps) {
    this.#log = log;
    this.#ownership = ownership;
    this.#deps = deps;

    log.onStore(checkOpenRequests);
  }

  /** The entries to append, if any. Throws an `ApiError` with the reason for a refusal. */
  async admit(agent: Agent, reading: Reading, destination?: string): Promise<Incoming[]> {
    const { secret, now } = this.#deps;
    const { body, refused } = reading;

    this.#rate.count(agent.name);

    if (refused !== undefined) {
      await this.#noteUnreadable(agent, reading);
      throw refusalOf(refused);
    }

    const event = agentsEvent(reading);
    if (event === undefined) return [];

    await this.#ownership.claim(agent, idsOf(event.source));

    const at = now();
    const topic = destination ?? usualDestination(event);

    const incoming: Incoming = {
      input: addressed(event, topic),
      body,
      topic,
      at,
      token: agent.name,
      sealed: sealed(event, body, at, secret),
    };

    if (!isFromHook(event)) return [incoming];

    const hooked = { token: agent.name, owner: agent.owner };
    return [{ ...incoming, input: { ...event, hooked }, audience: agent.name }];
  }

  /** Someone may be waiting on it, so people are shown that it was refused. */
  async #noteUnreadable({ name }: Agent, reading: Reading): Promise<void> {
    if (reading.input?.kind !== 'unreadable') return;

    const input = { ...reading.input, sender: name };
    await this.#log.append([
      { ...reading, input, topic: REQUEST_TOPIC, at: this.#deps.now(), token: name },
    ]);
  }
}

/** It runs after the requests were saved, and so undoes the transaction that made one too many. */
async function checkOpenRequests(write: Write, added: Added[]): Promise<void> {
  const asks = added.filter(({ incoming }) => {
    const event = eventIn(incoming);
    return event
      ? event.request?.ask || event.flags?.includes('awaits-approval')
      : incoming.refused;
  });

  for (const name of new Set(asks.flatMap(({ token }) => token ?? []))) {
    await checkRoom({ write }, { name }, 0);
  }
}

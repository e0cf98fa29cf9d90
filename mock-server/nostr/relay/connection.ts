import { randomUUID } from 'node:crypto';
import { ClientAuth } from 'nostr-tools/kinds';
import { verifyEvent } from 'nostr-tools/pure';
import * as v from 'valibot';
import type { WebSocket } from 'ws';
import { type NostrEvent, tagValue } from '../identity.ts';
import { ClientFrame, type Filter } from '../wire.ts';
import type { RelayFaults } from './faults.ts';
import { type EventStore, type Matcher, matcher } from './store.ts';

const AUTH_REQUIRED = 'auth-required: say who you are first';

export interface RelayCore {
  store: EventStore;
  faults: RelayFaults;
  /** Stores the event and passes it to subscribers. False if it was not new. */
  add(event: NostrEvent): boolean;
}

/** One client's side of the relay: its subscriptions and whether it has authenticated. */
export class Connection {
  readonly #socket: WebSocket;
  readonly #relay: RelayCore;
  readonly #subscriptions = new Map<string, Matcher[]>();
  readonly #challenge = randomUUID();
  #authenticated = false;

  constructor(socket: WebSocket, relay: RelayCore) {
    this.#socket = socket;
    this.#relay = relay;

    socket.on('message', (data) => this.#receive(data.toString()));
    socket.on('error', () => socket.terminate());
  }

  offer(event: NostrEvent): void {
    for (const [id, matchers] of this.#subscriptions) {
      if (matchers.some((matches) => matches(event))) this.#sendEvent(id, event);
    }
  }

  sendText(text: string): void {
    if (!this.#relay.faults.frozen) this.#socket.send(text);
  }

  drop(): void {
    this.#socket.terminate();
  }

  #send(...frame: unknown[]): void {
    this.sendText(JSON.stringify(frame));
  }

  #sendEvent(subscription: string, event: NostrEvent): void {
    const { forgeries, duplicates } = this.#relay.faults;

    if (forgeries) this.#send('EVENT', subscription, { ...event, content: 'Forged in transit.' });
    this.#send('EVENT', subscription, event);
    if (duplicates) this.#send('EVENT', subscription, event);
  }

  #receive(text: string): void {
    if (this.#relay.faults.frozen) return;

    const parsed = v.safeParse(ClientFrame, text);
    if (!parsed.success) {
      this.#send('NOTICE', 'invalid: not a message that this relay understands');
      return;
    }

    const frame = parsed.output;
    if (frame[0] === 'EVENT') this.#publish(frame[1]);
    else if (frame[0] === 'AUTH') this.#authenticate(frame[1]);
    else if (frame[0] === 'CLOSE') this.#subscriptions.delete(frame[1]);
    else {
      const [, id, ...filters] = frame;
      this.#subscribe(id, filters);
    }
  }

  #subscribe(id: string, filters: Filter[]): void {
    const { store, faults } = this.#relay;

    if (faults.authRequired === 'everything' && !this.#authenticated) {
      this.#send('AUTH', this.#challenge);
      this.#send('CLOSED', id, AUTH_REQUIRED);
      return;
    }

    const stored = filters.flatMap((filter) =>
      store.query(faults.ignoreUntil ? { ...filter, until: undefined } : filter, faults.resultCap),
    );
    for (const event of new Set(stored)) this.#sendEvent(id, event);

    this.#send('EOSE', id);
    this.#subscriptions.set(id, filters.map(matcher));
  }

  #publish(event: NostrEvent): void {
    const { faults } = this.#relay;
    if (faults.swallowPublishes) return;

    if (faults.authRequired !== 'nothing' && !this.#authenticated) {
      this.#send('AUTH', this.#challenge);
      this.#send('OK', event.id, false, AUTH_REQUIRED);
    } else if (faults.refusal) {
      this.#send('OK', event.id, false, faults.refusal);
    } else if (!verifyEvent(event)) {
      this.#send('OK', event.id, false, 'invalid: the id or the signature is wrong');
    } else {
      this.#send('OK', event.id, true, this.#relay.add(event) ? '' : 'duplicate: already held');
    }
  }

  #authenticate(event: NostrEvent): void {
    const valid =
      event.kind === ClientAuth &&
      tagValue(event, 'challenge') === this.#challenge &&
      tagValue(event, 'relay') !== undefined &&
      verifyEvent(event);

    this.#authenticated ||= valid;
    this.#send('OK', event.id, valid, valid ? '' : 'invalid: not an answer to the challenge');
  }
}

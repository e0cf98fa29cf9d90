import { messageOf } from '../../../model/action.ts';
import { retryDelayMs } from '../../../model/backoff.ts';
import type { NostrEvent } from '../nostr/event.ts';
import { remedyFor } from './frames.ts';
import type { RelaySocket } from './relaySocket.ts';

export interface OutboxAccess {
  owed(): NostrEvent[];
  accepted(id: string): void;
  refused(id: string, reason: string): void;
  changed(): void;
}

/** Carries the outbox over one session. Every try sends the very same signed event. */
export class OutboxSender {
  /** The relay takes no notes until we say who we are. */
  needsAuthentication = false;
  readonly #session: RelaySocket;
  readonly #postbag: OutboxAccess;
  readonly #inFlight = new Set<string>();
  #failures = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #stopped = false;

  constructor(session: RelaySocket, postbag: OutboxAccess) {
    this.#session = session;
    this.#postbag = postbag;
  }

  deliver(): void {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    this.needsAuthentication = false;

    for (const event of this.#postbag.owed()) {
      if (!this.#inFlight.has(event.id)) void this.#send(event);
    }
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#retry);
  }

  async #send(event: NostrEvent): Promise<void> {
    this.#inFlight.add(event.id);
    const refusal = await this.#session.send('EVENT', event).then(() => null, messageOf);
    this.#inFlight.delete(event.id);
    if (this.#stopped) return;

    if (refusal === null) {
      this.#failures = 0;
      this.#postbag.accepted(event.id);
      return;
    }

    switch (remedyFor(refusal)) {
      case 'retry':
        this.#retry ??= setTimeout(() => this.deliver(), retryDelayMs(this.#failures++));
        break;
      case 'authenticate':
        this.needsAuthentication = true;
        this.#postbag.changed();
        break;
      case 'give-up':
        this.#postbag.refused(event.id, refusal || 'no reason given');
    }
  }
}

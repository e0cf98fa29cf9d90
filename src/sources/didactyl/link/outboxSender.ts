import { messageOf } from '../../../model/action.ts';
import { AnswerTracker } from '../../kit/answerTracker.ts';
import { RetryLoop } from '../../kit/retry.ts';
import type { NostrEvent } from '../nostr/event.ts';
import { remedyFor } from './frames.ts';
import type { RelaySocket } from './relaySocket.ts';

export interface OutboxAccess {
  unsent(): NostrEvent[];
  accepted(id: string): void;
  refused(id: string, reason: string): void;
  changed(): void;
}

/** Sends the outbox's notes over one socket. Every try sends the same signed event. */
export class OutboxSender {
  /** The relay takes no notes until we say who we are. */
  needsAuthentication = false;
  readonly #relaySocket: RelaySocket;
  readonly #outbox: OutboxAccess;
  readonly #tracker = new AnswerTracker();
  readonly #retry = new RetryLoop(() => this.deliver());
  #stopped = false;

  constructor(relaySocket: RelaySocket, outbox: OutboxAccess) {
    this.#relaySocket = relaySocket;
    this.#outbox = outbox;
  }

  deliver(): void {
    this.#retry.cancel();
    this.needsAuthentication = false;

    for (const event of this.#outbox.unsent()) {
      if (!this.#tracker.isSending(event.id)) void this.#send(event);
    }
  }

  stop(): void {
    this.#stopped = true;
    this.#retry.cancel();
  }

  async #send(event: NostrEvent): Promise<void> {
    const sent = this.#tracker.track(event.id, () => this.#relaySocket.send('EVENT', event));
    const refusal = await sent.then(() => null, messageOf);
    if (this.#stopped) return;

    if (refusal === null) {
      this.#retry.reset();
      this.#outbox.accepted(event.id);
      return;
    }

    switch (remedyFor(refusal)) {
      case 'retry':
        if (!this.#retry.isWaiting) this.#retry.backOff();
        break;
      case 'authenticate':
        this.needsAuthentication = true;
        this.#outbox.changed();
        break;
      case 'give-up':
        this.#outbox.refused(event.id, refusal || 'no reason given');
    }
  }
}

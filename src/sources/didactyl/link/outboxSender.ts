import { messageOf } from '../../../model/action.ts';
import { AnswerTracker } from '../../kit/answerTracker.ts';
import { RetryLoop } from '../../kit/retry.ts';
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
  readonly #tracker = new AnswerTracker();
  readonly #retry = new RetryLoop(() => this.deliver());
  #stopped = false;

  constructor(session: RelaySocket, postbag: OutboxAccess) {
    this.#session = session;
    this.#postbag = postbag;
  }

  deliver(): void {
    this.#retry.cancel();
    this.needsAuthentication = false;

    for (const event of this.#postbag.owed()) {
      if (!this.#tracker.isSending(event.id)) void this.#send(event);
    }
  }

  stop(): void {
    this.#stopped = true;
    this.#retry.cancel();
  }

  async #send(event: NostrEvent): Promise<void> {
    const sent = this.#tracker.track(event.id, () => this.#session.send('EVENT', event));
    const refusal = await sent.then(() => null, messageOf);
    if (this.#stopped) return;

    if (refusal === null) {
      this.#retry.reset();
      this.#postbag.accepted(event.id);
      return;
    }

    switch (remedyFor(refusal)) {
      case 'retry':
        if (!this.#retry.isWaiting) this.#retry.backOff();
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

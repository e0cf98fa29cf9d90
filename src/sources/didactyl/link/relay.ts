import type { LinkState, RelayStatus } from '../../../model/link.ts';
import type { Socket } from '../../../model/source.ts';
import type { NostrEvent } from '../nostr/event.ts';
import { remedyFor } from './frames.ts';
import type { Interest } from './interests.ts';
import { type OutboxAccess, OutboxSender } from './outboxSender.ts';
import { type HistoryGap, Pager } from './paging.ts';
import { RelayConnector } from './relayConnector.ts';
import type { RelaySocket } from './relaySocket.ts';
import { ResumePoint } from './resume.ts';
import { Sync, type SyncContext } from './sync.ts';
import type { VerifyQueue } from './verifyQueue.ts';

const HISTORY_GAPS: Record<HistoryGap, string> = {
  'crowded-second': 'more notes may share one timestamp than it will send at once.',
  'ignores-until': 'it does not send older notes on request.',
  'too-long': 'it holds more than this console reads.',
};

export interface RelayHost extends OutboxAccess {
  verifyQueue: VerifyQueue;
  openSocket(): Socket;
  knownAuthors(): string[];
  heard(): void;
  unreadable(reason: string): void;
}

/** The state that belongs to one socket, and is dropped with it. */
interface SocketState {
  context: SyncContext;
  sender: OutboxSender;
  syncs: Map<string, Sync>;
  answered: boolean;
  caughtUp: boolean;
}

/** One relay: its socket, what has been read from it, and the notes still to be sent to it. */
export class Relay {
  readonly url: string;
  readonly #host: RelayHost;
  readonly #connector: RelayConnector;
  readonly #resume = new ResumePoint();
  #current: SocketState | undefined;
  #historyGap: HistoryGap | null = null;
  /** The state to show until the relay sends a frame. An open socket alone does not mean live. */
  #stateUntilAnswered: LinkState = 'connecting';

  constructor(url: string, host: RelayHost) {
    this.url = url;
    this.#host = host;

    this.#connector = new RelayConnector(host.openSocket, {
      opened: (relaySocket) => this.#opened(relaySocket),
      lost: () => this.#lost(),
      heard: () => this.#heard(),
      event: (event) => this.#take(event),
      unreadable: host.unreadable,
      dropped: (id, reason) => this.#current?.syncs.get(id.split(':')[0] ?? '')?.refused(reason),
    });
  }

  start(): void {
    this.#connector.connect();
  }

  /** Replaces the socket at once. Catching up again is cheaper than finding out if it is dead. */
  wake(): void {
    this.#connector.drop('connecting', 0);
  }

  close(): void {
    this.#endSocket();
    this.#connector.close();
  }

  /** `interests` must take in every event accepted so far, or catching up would end too soon. */
  want(interests: Interest[]): void {
    const current = this.#current;
    if (!current) return;

    for (const interest of interests) {
      const sync = current.syncs.get(interest.name) ?? new Sync(interest, current.context);
      current.syncs.set(interest.name, sync);
      sync.want(interest);
      sync.checkpoint();
    }
    current.caughtUp ||= [...current.syncs.values()].every((sync) => sync.settled);
  }

  /** Told of each verified event that this relay served. */
  served(event: NostrEvent, now: number): void {
    this.#resume.saw(event, now);
  }

  deliver(): void {
    this.#current?.sender.deliver();
  }

  /** Rejects with the relay's reason. */
  async authenticate(proof: NostrEvent): Promise<void> {
    const current = this.#current;
    if (!current) throw new Error('That relay is not connected.');

    await current.context.relaySocket.send('AUTH', proof);

    // In Node an earlier refusal can arrive in the same tick, and must be handled before the retry.
    await new Promise((resolve) => setTimeout(resolve));

    current.caughtUp = false;
    for (const sync of current.syncs.values()) sync.tryAgain();
    current.sender.deliver();
  }

  status(): RelayStatus {
    const { url } = this;
    const current = this.#current;

    if (!current?.answered) {
      const state = this.#stateUntilAnswered;
      const trouble = state === 'stalled' ? 'It has stopped answering.' : 'It cannot be reached.';
      const shown = state === 'connecting' ? null : trouble;
      return { url, state, catchingUp: false, trouble: shown, challenge: null };
    }

    const refusals = [...current.syncs.values()].flatMap((sync) => sync.refusal ?? []);
    const wantsKey = refusals.some((reason) => remedyFor(reason) === 'authenticate');
    const needsAuth = wantsKey || current.sender.needsAuthentication;

    // A relay that refuses to list swarms counts as down, even with its socket open.
    const cannotList = current.syncs.get('swarms')?.refusal != null;
    const refusedState = wantsKey ? 'sign-in' : 'down';

    return {
      url,
      state: cannotList ? refusedState : 'live',
      catchingUp: !cannotList && !current.caughtUp,
      trouble: needsAuth ? 'It asks you to identify yourself.' : this.#troubleWith(refusals[0]),
      challenge: needsAuth ? current.context.relaySocket.challenge : null,
    };
  }

  #troubleWith(refusal: string | undefined): string | null {
    if (refusal !== undefined) return `It refused a query (${refusal || 'no reason given'}).`;
    return this.#historyGap && `History may be incomplete: ${HISTORY_GAPS[this.#historyGap]}`;
  }

  #opened(relaySocket: RelaySocket): void {
    const { verifyQueue, knownAuthors, changed } = this.#host;

    // Waiting for each page to be checked keeps a fast relay from filling the backlog.
    const pager = new Pager(async (filter) => {
      const events = await relaySocket.query(filter);
      if (events.length > 0) await verifyQueue.drained();
      return events;
    }, knownAuthors);

    const onHistoryGap = (historyGap: HistoryGap): void => {
      this.#historyGap = historyGap;
    };

    this.#current = {
      context: { relaySocket, pager, resume: this.#resume, onHistoryGap, changed },
      sender: new OutboxSender(relaySocket, this.#host),
      syncs: new Map(),
      answered: false,
      caughtUp: false,
    };

    this.deliver();
    changed();
  }

  #heard(): void {
    this.#host.heard();
    if (!this.#current || this.#current.answered) return;

    this.#current.answered = true;
    this.#host.changed();
  }

  #take(event: NostrEvent): void {
    if (this.#host.verifyQueue.offer({ event, relay: this.url })) return;

    // Paging after the reconnect fetches what is dropped here, at a pace that we set.
    this.#host.unreadable('Events came faster than their signatures could be checked');
    this.#connector.drop('stalled');
  }

  #lost(): void {
    const { state } = this.#connector;
    if (state !== 'open') this.#stateUntilAnswered = state;

    this.#endSocket();
    this.#host.changed();
  }

  #endSocket(): void {
    for (const sync of this.#current?.syncs.values() ?? []) sync.stop();
    this.#current?.sender.stop();
    this.#current = undefined;
  }
}

import type { LinkState, RelayStatus } from '../../../model/link.ts';
import type { Socket } from '../../../model/source.ts';
import type { NostrEvent } from '../nostr/event.ts';
import { Dialler } from './dialler.ts';
import { remedyFor } from './frames.ts';
import type { Intake } from './intake.ts';
import type { Interest } from './interests.ts';
import { type OutboxAccess, OutboxSender } from './outboxSender.ts';
import { Pager, type Shortfall } from './paging.ts';
import type { RelaySocket } from './relaySocket.ts';
import { ResumePoint } from './resume.ts';
import { Sync, type SyncContext } from './sync.ts';

const SHORTFALLS: Record<Shortfall, string> = {
  'crowded-second': 'one second may hold more notes than it will send.',
  'ignores-until': 'it does not page backwards.',
  'too-long': 'it holds more than this console reads.',
};

export interface RelayHost extends OutboxAccess {
  intake: Intake;
  openSocket(): Socket;
  knownAuthors(): string[];
  heard(): void;
  unreadable(reason: string): void;
}

/** All that lasts only as long as one socket. */
interface Visit {
  context: SyncContext;
  courier: OutboxSender;
  syncs: Map<string, Sync>;
  answered: boolean;
  caughtUp: boolean;
}

/** One relay: its socket, what has been read from it, and what is owed to it. */
export class Relay {
  readonly url: string;
  readonly #host: RelayHost;
  readonly #dialler: Dialler;
  readonly #resume = new ResumePoint();
  #visit: Visit | undefined;
  #shortfall: Shortfall | null = null;
  /** What to show until a new socket has been answered: an open port proves little. */
  #unproven: LinkState = 'connecting';

  constructor(url: string, host: RelayHost) {
    this.url = url;
    this.#host = host;

    this.#dialler = new Dialler(host.openSocket, {
      opened: (session) => this.#opened(session),
      lost: () => this.#lost(),
      heard: () => this.#heard(),
      event: (event) => this.#take(event),
      unreadable: host.unreadable,
      dropped: (id, reason) => this.#visit?.syncs.get(id.split(':')[0] ?? '')?.refused(reason),
    });
  }

  start(): void {
    this.#dialler.dial();
  }

  /** Replaces the socket at once. Catching up again is cheaper than finding out if it is dead. */
  wake(): void {
    this.#dialler.drop('connecting', 0);
  }

  close(): void {
    this.#endVisit();
    this.#dialler.hangUp();
  }

  /** `interests` must take in every event accepted so far, or catching up would end too soon. */
  want(interests: Interest[]): void {
    const visit = this.#visit;
    if (!visit) return;

    for (const interest of interests) {
      const sync = visit.syncs.get(interest.name) ?? new Sync(interest, visit.context);
      visit.syncs.set(interest.name, sync);
      sync.want(interest);
      sync.checkpoint();
    }
    visit.caughtUp ||= [...visit.syncs.values()].every((sync) => sync.settled);
  }

  /** Told of each verified event that this relay served. */
  served(event: NostrEvent, now: number): void {
    this.#resume.saw(event, now);
  }

  deliver(): void {
    this.#visit?.courier.deliver();
  }

  /** Rejects with the relay's reason. */
  async authenticate(proof: NostrEvent): Promise<void> {
    const visit = this.#visit;
    if (!visit) throw new Error('That relay is not connected.');

    await visit.context.session.send('AUTH', proof);

    // In Node an earlier refusal can arrive in the same tick, and must be handled before the retry.
    await new Promise((resolve) => setTimeout(resolve));

    visit.caughtUp = false;
    for (const sync of visit.syncs.values()) sync.tryAgain();
    visit.courier.deliver();
  }

  status(): RelayStatus {
    const { url } = this;
    const visit = this.#visit;

    if (!visit?.answered) {
      const state = this.#unproven;
      const trouble = state === 'stalled' ? 'It has stopped answering.' : 'It cannot be reached.';
      const shown = state === 'connecting' ? null : trouble;
      return { url, state, catchingUp: false, trouble: shown, challenge: null };
    }

    const refusals = [...visit.syncs.values()].flatMap((sync) => sync.refusal ?? []);
    const wantsKey = refusals.some((reason) => remedyFor(reason) === 'authenticate');
    const asks = wantsKey || visit.courier.needsAuthentication;

    // A relay that will not even list swarms is of no use, however open its socket.
    const blind = visit.syncs.get('swarms')?.refusal != null;
    const shut = wantsKey ? 'sign-in' : 'down';

    return {
      url,
      state: blind ? shut : 'live',
      catchingUp: !blind && !visit.caughtUp,
      trouble: asks ? 'It wants to know who you are.' : this.#troubleWith(refusals[0]),
      challenge: asks ? visit.context.session.challenge : null,
    };
  }

  #troubleWith(refusal: string | undefined): string | null {
    if (refusal !== undefined) return `It refused a query (${refusal || 'no reason given'}).`;
    return this.#shortfall && `History may be incomplete: ${SHORTFALLS[this.#shortfall]}`;
  }

  #opened(session: RelaySocket): void {
    const { intake, knownAuthors, changed } = this.#host;

    // Waiting for each page to be checked keeps a fast relay from filling the backlog.
    const pager = new Pager(async (filter) => {
      const events = await session.query(filter);
      if (events.length > 0) await intake.drained();
      return events;
    }, knownAuthors);

    const fellShort = (shortfall: Shortfall): void => {
      this.#shortfall = shortfall;
    };

    this.#visit = {
      context: { session, pager, resume: this.#resume, fellShort, changed },
      courier: new OutboxSender(session, this.#host),
      syncs: new Map(),
      answered: false,
      caughtUp: false,
    };

    this.deliver();
    changed();
  }

  #heard(): void {
    this.#host.heard();
    if (!this.#visit || this.#visit.answered) return;

    this.#visit.answered = true;
    this.#host.changed();
  }

  #take(event: NostrEvent): void {
    if (this.#host.intake.offer({ event, relay: this.url })) return;

    // Paging after the reconnect fetches what is dropped here, at a pace that we set.
    this.#host.unreadable('Events came faster than their signatures could be checked');
    this.#dialler.drop('stalled');
  }

  #lost(): void {
    const { state } = this.#dialler;
    if (state !== 'open') this.#unproven = state;

    this.#endVisit();
    this.#host.changed();
  }

  #endVisit(): void {
    for (const sync of this.#visit?.syncs.values() ?? []) sync.stop();
    this.#visit?.courier.stop();
    this.#visit = undefined;
  }
}

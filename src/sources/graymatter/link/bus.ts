import type { Fact } from '../../../model/item.ts';
import type { LinkState } from '../../../model/link.ts';
import type { SourceHost } from '../../../model/source.ts';
import { RetryLoop, retryDelayMs } from '../../kit/retry.ts';
import { isBroker } from './context.ts';
import { diagnoseEnding } from './diagnoses.ts';
import type { LinkProblems } from './problems.ts';
import { type Ending, StompSession, socketUrls } from './session.ts';
import { FIXED_TOPICS, Subscriptions } from './subscriptions.ts';

/** A refused credential is offered again only rarely, so as not to lock its account. */
const SIGN_IN_RETRY_MS = 60_000;

/** An ERROR this soon after we wrote something is taken to be about that. */
const BLAME_WITHIN_MS = 5_000;

export interface BusListener {
  message(body: string): void;
  heartbeat(): void;
  /** Every topic is subscribed. Nothing that was published before this will come. */
  up(): void;
  down(state: LinkState): void;
}

/** Keeps one subscribed STOMP session up for as long as it is wanted. */
export class Bus {
  readonly #host: SourceHost;
  readonly #problems: LinkProblems;
  readonly #listener: BusListener;
  readonly #subscriptions: Subscriptions;
  readonly #urls: URL[];
  #urlIndex = 0;
  #session: StompSession | undefined;
  /** A session that is being replaced. It still delivers messages until the new one is up. */
  #previous: StompSession | undefined;
  #isUp = false;
  readonly #retry = new RetryLoop(() => this.connect());
  #lastWrite: { at: number; refused?: (said: string) => void } | undefined;

  constructor(host: SourceHost, problems: LinkProblems, listener: BusListener) {
    this.#host = host;
    this.#problems = problems;
    this.#listener = listener;
    this.#subscriptions = new Subscriptions(problems);
    this.#urls = socketUrls(host);
  }

  get isUp(): boolean {
    return this.#isUp;
  }

  /** Opens a new session at once, whatever the state of the last. */
  connect(): void {
    const url = this.#urls[this.#urlIndex % this.#urls.length];
    if (url === undefined) return;

    this.#retry.cancel();

    if (this.#isUp) {
      this.#isUp = false;
      this.#previous = this.#session;
      this.#listener.down('connecting');
    } else {
      this.#session?.close();
    }

    const startedAt = performance.now();

    const session: StompSession = new StompSession(this.#host, url, this.#host.credential, {
      connected: () => void this.#subscribe(session, performance.now() - startedAt),
      message: (body) => this.#listener.message(body),
      heartbeat: () => this.#listener.heartbeat(),
      ended: (ending) => {
        if (session === this.#session) this.#recover(ending, url);
      },
    });

    this.#session = session;
  }

  /** Puts a v0.1 event on the bus. Returns false if the link is not up. */
  publish(event: string, refused?: (said: string) => void): boolean {
    if (!this.#isUp || !this.#session?.isOpen) return false;

    this.#lastWrite = { at: performance.now(), refused: refused ?? (() => {}) };

    if (isBroker(this.#host)) this.#session.publish('/topic/agent-commands', event);
    else this.#session.publish('/app/chat', JSON.stringify({ type: 'broadcast', payload: event }));

    return true;
  }

  follow(topic: string): boolean {
    if (!this.#isUp || this.#session === undefined) return false;

    this.#lastWrite = { at: performance.now() };
    this.#subscriptions.add(topic, this.#session);

    return true;
  }

  unfollow(topic: string): void {
    this.#subscriptions.remove(topic, this.#isUp ? this.#session : undefined);
  }

  close(): void {
    this.#isUp = false;
    this.#retry.cancel();
    this.#session?.close();
    this.#session = undefined;
    this.#closePrevious();
  }

  async #subscribe(session: StompSession, roundTripMs: number): Promise<void> {
    // However long the subscribing takes, an ERROR during it is about a topic.
    this.#lastWrite = { at: Number.POSITIVE_INFINITY };
    await this.#subscriptions.open(session, roundTripMs);
    if (!session.isOpen) return;

    // Not zero, so that a bus that drops every new session is still retried with a delay.
    this.#retry.reset(1);
    this.#lastWrite = { at: performance.now() };
    this.#isUp = true;
    this.#closePrevious();

    this.#problems.problem('socket', null);
    this.#host.report({ facts: this.#facts() });
    this.#listener.up();
  }

  #recover(ending: Ending, url: URL): void {
    const wasUp = this.#isUp;

    this.#isUp = false;
    this.#closePrevious();
    if (ending.how === 'error') this.#blame(ending.said, ending.receipt);
    this.#lastWrite = undefined;

    const allTopicsRefused = this.#subscriptions.active.length === 0;
    const state = allTopicsRefused ? 'sign-in' : stateAfter(ending, wasUp);

    this.#problems.problem('socket', diagnoseEnding(ending, url, this.#host.credential !== null));
    this.#listener.down(state);

    // An ERROR came from a node that is alive. Anything else is a reason to try the next.
    if (ending.how !== 'error') this.#urlIndex += 1;

    this.#retry.backOff((failures) =>
      state === 'sign-in'
        ? SIGN_IN_RETRY_MS
        : retryDelayMs(Math.floor(failures / this.#urls.length)),
    );
  }

  #blame(said: string, receipt: string | undefined): void {
    const write = this.#lastWrite;
    if (write === undefined || performance.now() - write.at > BLAME_WITHIN_MS) return;

    if (write.refused !== undefined && receipt === undefined) {
      write.refused(said);
      return;
    }

    if (this.#subscriptions.blame(said, receipt)) this.#retry.reset();
  }

  #closePrevious(): void {
    this.#previous?.close();
    this.#previous = undefined;
  }

  #facts(): Fact[] {
    const url = this.#urls[this.#urlIndex % this.#urls.length];
    const heard = FIXED_TOPICS.length - this.#subscriptions.missed.length;

    return [
      { label: 'Kind', value: isBroker(this.#host) ? 'Plain STOMP broker' : 'ValkyrAI server' },
      { label: 'Socket', value: `${url?.origin}${url?.pathname}`, mono: true },
      { label: 'Topics', value: `${heard} of ${FIXED_TOPICS.length}` },
    ];
  }
}

function stateAfter({ how }: Ending, wasUp: boolean): LinkState {
  if (how === 'refused') return 'sign-in';
  if (how === 'silent') return 'stalled';

  return wasUp || how === 'error' ? 'connecting' : 'down';
}

import type { Fact } from '../../../model/item.ts';
import type { LinkState } from '../../../model/link.ts';
import type { Frame, FrameError, Header } from '../../../protocol/stomp.ts';
import type { Ending, StompClient } from '../../../protocol/stompClient.ts';
import { RetryLoop, retryDelayMs } from '../../kit/retry.ts';
import { isBroker } from './context.ts';
import { diagnoseEnding } from './diagnoses.ts';
import type { LinkProblems } from './problems.ts';
import { isRabbitMq, openSession, type SessionDeps, sendFrameOf } from './session.ts';
import { Subscriptions } from './subscriptions.ts';

/** A refused credential is offered again only rarely, so as not to lock its account. */
const SIGN_IN_RETRY_MS = 60_000;

/** An ERROR this soon after we wrote something is taken to be about that. */
const BLAME_WITHIN_MS = 5_000;

const GOODBYE_WITHIN_MS = 5_000;

export interface BusOptions {
  urls: URL[];
  topics: string[];
  /** More headers for each SUBSCRIBE. */
  subscribeHeaders?(connected: Frame): Header[];
  /** Takes an ERROR that came while subscribing. True means that no topic is to blame. */
  explains?(said: string): boolean;
  message(frame: Frame | FrameError, session: StompClient): void;
  heard(): void;
  /** Every topic is subscribed. */
  up(): void;
  down(state: LinkState): void;
}

/** Keeps one subscribed STOMP session up for as long as it is wanted. */
export class Bus {
  readonly #deps: SessionDeps;
  readonly #problems: LinkProblems;
  readonly #options: BusOptions;
  readonly #subscriptions: Subscriptions;
  readonly #retry = new RetryLoop(() => this.connect());
  #urlIndex = 0;
  #session: StompClient | undefined;
  /** A session that is being replaced. It still delivers messages until the new one is up. */
  #previous: StompClient | undefined;
  #isUp = false;
  #lastWrite: { at: number; refused?: (said: string) => void } | undefined;

  constructor(deps: SessionDeps, problems: LinkProblems, options: BusOptions) {
    this.#deps = deps;
    this.#problems = problems;
    this.#options = options;
    this.#subscriptions = new Subscriptions(options.topics, problems);
  }

  get isUp(): boolean {
    return this.#isUp;
  }

  /** The last try failed, and the next is not yet due. */
  get isWaiting(): boolean {
    return this.#retry.isWaiting;
  }

  get facts(): Fact[] {
    const { topics } = this.#options;
    const url = this.#url;

    return [
      { label: 'Kind', value: isBroker(this.#deps) ? 'Plain STOMP broker' : 'ValkyrAI server' },
      { label: 'Socket', value: `${url?.origin}${url?.pathname}`, mono: true },
      {
        label: 'Topics',
        value: `${topics.length - this.#subscriptions.missed.length} of ${topics.length}`,
      },
    ];
  }

  /** Opens a new session at once, whatever the state of the last. */
  connect(): void {
    this.#retry.cancel();

    if (this.#isUp) {
      this.#isUp = false;
      this.#options.down('connecting');
    }

    this.#replaceSession();
  }

  /** Puts a v0.1 event on the bus. Returns false if the link is not up, or the event too large. */
  publish(event: string, refused?: (said: string) => void): boolean {
    const frame = sendFrameOf(this.#deps, event);
    const session = this.#previous ?? this.#session;
    if (!this.#isUp || !session?.isOpen || frame === undefined) return false;

    this.#lastWrite = { at: performance.now(), refused: refused ?? (() => {}) };
    session.send('SEND', frame.headers, frame.body);

    return true;
  }

  follow(topic: string): boolean {
    if (!this.#isUp || !this.#session?.isOpen) return false;

    this.#lastWrite = { at: performance.now() };
    this.#subscriptions.add(topic, this.#session);

    return true;
  }

  unfollow(topic: string): void {
    this.#subscriptions.remove(topic, this.#session);
  }

  close(): void {
    this.#isUp = false;
    this.#retry.cancel();
    this.#session?.close();
    this.#session = undefined;
    this.#closePrevious();
  }

  get #url(): URL | undefined {
    const { urls } = this.#options;
    return urls[this.#urlIndex % urls.length];
  }

  #replaceSession(): void {
    const url = this.#url;
    if (url === undefined) return;

    if (this.#previous === undefined && this.#session?.isOpen) this.#previous = this.#session;
    else this.#session?.close();

    const startedAt = performance.now();

    const session: StompClient = openSession(this.#deps, url, {
      connected: (frame) => void this.#subscribe(session, frame, performance.now() - startedAt),
      message: (frame) => this.#options.message(frame, session),
      heard: () => {
        if (this.#isUp && session === (this.#previous ?? this.#session)) this.#options.heard();
      },

      // Spring answers nothing but CONNECT and DISCONNECT. So the way to probe a session is to
      // replace it, and to see whether it then says goodbye.
      quiet: () => {
        if (this.#isUp && this.#previous === undefined) this.#replaceSession();
      },

      ended: (ending) => {
        if (session === this.#session) this.#recover(ending, url);
      },
    });

    this.#session = session;
  }

  async #subscribe(session: StompClient, connected: Frame, roundTripMs: number): Promise<void> {
    const headers = this.#options.subscribeHeaders?.(connected) ?? [];

    // However long the subscribing takes, an ERROR during it is about a topic.
    this.#lastWrite = { at: Number.POSITIVE_INFINITY };
    await this.#subscriptions.open(
      session,
      headers,
      isRabbitMq(connected) ? Number.POSITIVE_INFINITY : roundTripMs,
    );

    const wasUnbroken = this.#isUp && session.isOpen && (await saysGoodbye(this.#previous));
    if (!session.isOpen) return;

    // Not zero, so that a bus that drops every new session is still retried with a delay.
    this.#retry.reset(1);
    this.#lastWrite = { at: performance.now() };
    this.#closePrevious();

    if (wasUnbroken) return this.#options.heard();
    if (this.#isUp) this.#options.down('stalled');

    this.#isUp = true;
    this.#problems.problem('socket', null);
    this.#options.up();
  }

  #recover(given: Ending, url: URL): void {
    const wasUp = this.#isUp;
    const ending: Ending = wasUp && given.how === 'unanswered' ? { how: 'silent' } : given;

    this.#isUp = false;
    this.#closePrevious();
    if (ending.how === 'error') this.#blame(ending.said, ending.receipt, wasUp);
    this.#lastWrite = undefined;

    const allTopicsRefused = this.#subscriptions.active.length === 0;
    const state = allTopicsRefused ? 'sign-in' : stateAfter(ending, wasUp);

    // An ERROR came from a node that is alive. Anything else is a reason to try the next.
    if (ending.how !== 'error') this.#urlIndex += 1;

    this.#retry.backOff((failures) =>
      state === 'sign-in'
        ? SIGN_IN_RETRY_MS
        : retryDelayMs(Math.floor(failures / this.#options.urls.length)),
    );

    this.#problems.problem('socket', diagnoseEnding(ending, url, this.#deps.credential !== null));
    this.#options.down(state);
  }

  #blame(said: string, receipt: string | undefined, wasUp: boolean): void {
    const write = this.#lastWrite;
    if (write === undefined || performance.now() - write.at > BLAME_WITHIN_MS) return;

    if (write.refused !== undefined && receipt === undefined) {
      write.refused(said);
      return;
    }

    const isExplained = !wasUp && this.#options.explains?.(said);
    if (isExplained || this.#subscriptions.blame(said, receipt)) this.#retry.reset();
  }

  #closePrevious(): void {
    this.#previous?.close();
    this.#previous = undefined;
  }
}

/** Whether the session was alive, and so has delivered all that was published. */
async function saysGoodbye(session: StompClient | undefined): Promise<boolean> {
  const timer = setTimeout(() => session?.close(), GOODBYE_WITHIN_MS);
  const answered = await session?.request('goodbye', 'DISCONNECT', []);

  clearTimeout(timer);
  return answered === true;
}

function stateAfter({ how }: Ending, wasUp: boolean): LinkState {
  if (how === 'refused') return 'sign-in';
  if (how === 'silent') return 'stalled';

  return wasUp || how === 'error' ? 'connecting' : 'down';
}

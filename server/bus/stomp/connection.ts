import type { WebSocket } from 'ws';
import {
  type Frame,
  type FrameError,
  headerOf,
  StompDecoder,
} from '../../../src/protocol/stomp.ts';
import { MAX_FRAME_BYTES } from '../../../src/sources/graymatter/decode/frame.ts';
import { ApiError } from '../../apiError.ts';
import { HEARTBEAT_HEADER, Heartbeats } from './heartbeats.ts';
import type { Peer } from './peer.ts';

export interface Subscription {
  id: string;
  destination: string;
  frame: Frame;
  /** Aborted by UNSUBSCRIBE, and when the connection ends. */
  signal: AbortSignal;
}

/** What one signed-in client may do. An `ApiError` becomes an ERROR frame. */
export interface Client {
  /** Checks the subscription, and returns what serves it until its signal. */
  subscribe(subscription: Subscription): Promise<() => Promise<void>>;
  /** Checks the frame and queues it. `stored` is apart, so that the next frame need not wait. */
  send(destination: string, frame: Frame): Promise<{ stored: Promise<void> }>;
  /** Takes the `ack` header of a message that the client has dealt with. */
  acknowledge?(id: string): Promise<void>;
}

export type SignIn = (connect: Frame, peer: Peer) => Promise<Client>;

/** Room for the largest event and its headers. */
const MAX_STOMP_FRAME_BYTES = MAX_FRAME_BYTES + 16 * 1024;

const MAX_SUBSCRIPTIONS = 100;
const CONNECT_WITHIN_MS = 10_000;

/** Past this much that has come and is not yet stored, the socket is not read. */
const MAX_UNFINISHED_BYTES = 2 * 2 ** 20;
const FRAME_OVERHEAD_BYTES = 1000;

/** The server's side of STOMP 1.1 and 1.2 on one socket. Frames are handled and confirmed in order. */
export class StompConnection {
  readonly #socket: WebSocket;
  readonly #peer: Peer;
  readonly #signIn: SignIn;
  readonly #decoder = new StompDecoder(MAX_STOMP_FRAME_BYTES);
  readonly #subscriptions = new Map<string, AbortController>();
  readonly #timer = setTimeout(
    () => this.#peer.refuse('No CONNECT frame came in time.'),
    CONNECT_WITHIN_MS,
  );
  #heartbeats: Heartbeats | undefined;
  #client: Client | undefined;
  #handled: Promise<void> = Promise.resolve();
  #confirmed: Promise<void> = Promise.resolve();
  #unfinishedBytes = 0;
  #isEnding = false;

  constructor(socket: WebSocket, peer: Peer, signIn: SignIn) {
    this.#socket = socket;
    this.#peer = peer;
    this.#signIn = signIn;

    socket.on('message', (data: Buffer) => {
      const frames = this.#decoder.push(data);

      this.#heartbeats?.heard(frames.length === 0 && this.#decoder.isBetweenFrames);
      for (const frame of frames) this.#enqueue(frame);
    });

    peer.closed.addEventListener('abort', () => {
      clearTimeout(this.#timer);
      socket.resume();
      for (const subscription of this.#subscriptions.values()) subscription.abort();
    });
  }

  #enqueue(frame: Frame | FrameError): void {
    if (this.#isEnding || this.#peer.closed.aborted) return;

    const bytes = FRAME_OVERHEAD_BYTES + ('error' in frame ? 0 : frame.body.length);
    const given = 'error' in frame ? undefined : headerOf(frame, 'receipt');
    const receipt = given === undefined || /[\0\r]/.test(given) ? undefined : given;

    this.#unfinishedBytes += bytes;
    if (this.#unfinishedBytes > MAX_UNFINISHED_BYTES) this.#socket.pause();

    const outcome = this.#handled.then(() => (this.#isEnding ? undefined : this.#handle(frame)));

    this.#handled = outcome.then(
      // It is awaited below, but perhaps only after it has failed.
      (step) => void step?.stored?.catch(() => {}),
      () => {
        this.#isEnding = true;
      },
    );

    this.#confirmed = this.#confirmed.then(async () => {
      try {
        const step = await outcome;
        await step?.stored;

        if (step && receipt !== undefined) this.#peer.send('RECEIPT', [['receipt-id', receipt]]);
        step?.after?.();
      } catch (error) {
        this.#end(error, receipt);
      }

      // A client that does not read its receipts is not read from either.
      if (this.#peer.isCongested) await this.#peer.drained();

      this.#unfinishedBytes -= bytes;
      if (this.#socket.isPaused && this.#unfinishedBytes <= MAX_UNFINISHED_BYTES / 2)
        this.#socket.resume();
    });
  }

  async #handle(frame: Frame | FrameError): Promise<{ stored?: Promise<void>; after?(): void }> {
    if ('error' in frame) throw new ApiError(400, frame.error);
    if (this.#client === undefined) return this.#connect(frame);

    switch (frame.command) {
      case 'SEND':
        return this.#client.send(required(frame, 'destination'), frame);

      case 'SUBSCRIBE':
        return this.#subscribe(this.#client, frame);

      case 'UNSUBSCRIBE': {
        const id = required(frame, 'id');

        this.#subscriptions.get(id)?.abort();
        this.#subscriptions.delete(id);
        return {};
      }

      case 'ACK':
        return {
          stored: this.#client.acknowledge?.(
            headerOf(frame, 'id') ?? required(frame, 'message-id'),
          ),
        };

      // The message stays in its queue, for the next subscription.
      case 'NACK':
        return {};

      case 'DISCONNECT':
        this.#isEnding = true;
        return { after: () => this.#peer.close() };

      default:
        throw new ApiError(
          400,
          'This bus takes SEND, SUBSCRIBE, UNSUBSCRIBE, ACK, NACK and DISCONNECT. It has no transactions.',
        );
    }
  }

  async #connect(frame: Frame): Promise<object> {
    if (frame.command !== 'CONNECT' && frame.command !== 'STOMP') {
      throw new ApiError(400, 'The first frame must be CONNECT.');
    }

    const offered = headerOf(frame, 'accept-version')
      ?.split(',')
      .map((each) => each.trim());
    const version = (['1.2', '1.1'] as const).find((each) => offered?.includes(each));
    if (version === undefined)
      throw new ApiError(400, 'This bus speaks STOMP 1.1 and 1.2. Name one in accept-version.');

    clearTimeout(this.#timer);
    this.#client = await this.#signIn(frame, this.#peer);
    this.#decoder.version = version;
    this.#peer.version = version;

    this.#heartbeats = new Heartbeats(frame, this.#peer, () => this.#socket.isPaused);

    this.#peer.send('CONNECTED', [['version', version], HEARTBEAT_HEADER, ['server', 'Swarmdeck']]);
    return {};
  }

  async #subscribe(client: Client, frame: Frame): Promise<object> {
    const id = required(frame, 'id');
    const destination = required(frame, 'destination');

    if (this.#subscriptions.has(id)) throw new ApiError(400, 'Another subscription has this id.');
    if (this.#subscriptions.size >= MAX_SUBSCRIPTIONS) {
      throw new ApiError(429, `A connection may have ${MAX_SUBSCRIPTIONS} subscriptions.`);
    }

    const subscription = new AbortController();
    this.#subscriptions.set(id, subscription);
    if (this.#peer.closed.aborted) subscription.abort();

    const serve = await client.subscribe({ id, destination, frame, signal: subscription.signal });
    return { after: () => void serve().catch((error: unknown) => this.#end(error)) };
  }

  #end(error: unknown, receipt?: string): void {
    this.#isEnding = true;
    if (this.#peer.closed.aborted) return;

    if (!(error instanceof ApiError)) {
      console.error(error);
      this.#peer.fail('The server failed. Its terminal has the details.');
    } else if (error.status === 502 || (error.status === 503 && receipt === undefined)) {
      // An ERROR frame would read as a refusal of the sign-in or of the subscription.
      this.#peer.fail(error.message);
    } else {
      this.#peer.refuse(error.message, receipt);
    }
  }
}

function required(frame: Frame, name: string): string {
  const value = headerOf(frame, name);

  if (!value || value.length > 1024 || /\p{Cc}/u.test(value)) {
    throw new ApiError(
      400,
      `${frame.command} needs the header ${name}, of up to 1024 visible characters.`,
    );
  }

  return value;
}

/** The `since` header of a SUBSCRIBE, if it has one. */
export function sinceOf(frame: Frame): number | undefined {
  const since = headerOf(frame, 'since');
  if (since === undefined) return undefined;

  if (!/^\d{1,15}$/.test(since))
    throw new ApiError(400, 'since: Expected the seq of a message, or 0.');
  return Number(since);
}

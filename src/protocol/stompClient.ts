import {
  encodeFrame,
  type Frame,
  type FrameError,
  type Header,
  headerOf,
  MAX_SOCKET_MESSAGE_BYTES,
  StompDecoder,
  textOf,
} from './stomp.ts';
import { readTextFrame } from './stompText.ts';

/** The part of a WebSocket that a browser's and the `ws` package's have in common. */
export interface Socket {
  binaryType?: string;
  addEventListener(type: 'open' | 'error', listener: () => void): void;
  addEventListener(
    type: 'close',
    listener: (event: { code: number; reason: string }) => void,
  ): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  send(data: string): void;
  close(): void;
}

/** For a socket of our own making, which gives one kind of event to all its listeners. */
export interface SocketEvent {
  data: unknown;
  code: number;
  reason: string;
}

export type Ending =
  /** An ERROR frame, in answer to CONNECT or to something later. */
  | { how: 'refused' | 'error'; said: string; receipt: string | undefined }
  /** Heart-beats stopped, or CONNECT was never answered. */
  | { how: 'silent' | 'unanswered' }
  | { how: 'closed'; code: number; said: string };

export interface StompListener {
  connected(frame: Frame): void;
  message(frame: Frame | FrameError): void;
  /** Anything at all has arrived. */
  heard?(): void;
  /** The server sends no heart-beats and has been silent, so it may be idle or gone. */
  quiet?(): void;
  /** Called once, unless the connection is closed from our side first. */
  ended(ending: Ending): void;
}

const HEARTBEAT_MS = 10_000;
const CONNECT_WITHIN_MS = 10_000;
const SILENT_BEATS = 2;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** One STOMP connection, from its socket opening to its end. It never reconnects. */
export class StompClient {
  readonly #socket: Socket;
  readonly #listener: StompListener;
  readonly #frames = new StompDecoder(MAX_SOCKET_MESSAGE_BYTES);
  readonly #receipts = new Map<string, (isConfirmed: boolean) => void>();
  readonly #unanswered = setTimeout(() => this.#end({ how: 'unanswered' }), CONNECT_WITHIN_MS);
  readonly #timers: ReturnType<typeof setInterval>[] = [];
  #state: 'connecting' | 'open' | 'over' = 'connecting';
  /** Counted, not timed, so that a pause of our own is not taken for the server's silence. */
  #silentBeats = 0;

  /** `socket` must not have opened yet. `headers` are added to CONNECT. */
  constructor(socket: Socket, headers: Header[], listener: StompListener) {
    this.#socket = socket;
    this.#listener = listener;

    socket.binaryType = 'arraybuffer';
    socket.addEventListener('open', () => this.#connect(headers));
    socket.addEventListener('message', ({ data }) => this.#receive(data));
    socket.addEventListener('error', () => {});
    socket.addEventListener('close', ({ code, reason }) =>
      this.#end({ how: 'closed', code, said: reason }),
    );
  }

  get isOpen(): boolean {
    return this.#state === 'open';
  }

  send(command: string, headers: Header[], body = ''): void {
    if (this.#state === 'over') return;

    const frame = encodeFrame(
      { command, headers, body: encoder.encode(body) },
      this.#frames.version,
    );
    this.#socket.send(decoder.decode(frame));
  }

  /** True when the server gives this receipt, and false if the connection ends first. */
  request(receipt: string, command: string, headers: Header[], body?: string): Promise<boolean> {
    if (!this.isOpen) return Promise.resolve(false);

    this.send(command, [...headers, ['receipt', receipt]], body);
    return new Promise((resolve) => this.#receipts.set(receipt, resolve));
  }

  /** Says no goodbye, which a half-open socket would never answer. */
  close(): void {
    if (this.#state === 'over') return;
    this.#state = 'over';

    clearTimeout(this.#unanswered);
    for (const timer of this.#timers) clearInterval(timer);
    for (const resolve of this.#receipts.values()) resolve(false);

    this.#socket.close();
  }

  #connect(headers: Header[]): void {
    if (headers.some(([, value]) => /[\r\n\0]/.test(value))) {
      this.#end({
        how: 'refused',
        said: 'A sign-in cannot hold a line break.',
        receipt: undefined,
      });
      return;
    }

    this.send('CONNECT', [
      ['accept-version', '1.2,1.1,1.0'],
      ['heart-beat', `${HEARTBEAT_MS},${HEARTBEAT_MS}`],
      ...headers,
    ]);
  }

  #receive(data: unknown): void {
    const message = data instanceof ArrayBuffer ? new Uint8Array(data) : data;
    if (typeof message !== 'string' && !(message instanceof Uint8Array)) return;

    this.#silentBeats = 0;
    if (this.isOpen) this.#listener.heard?.();

    // A character takes three bytes at most, so a message this short is within the limit.
    const isShortText =
      typeof message === 'string' && message.length * 3 < MAX_SOCKET_MESSAGE_BYTES;
    const whole = isShortText && this.#frames.isBetweenFrames ? readTextFrame(message) : undefined;

    for (const frame of whole ? [whole] : this.#frames.push(message)) {
      if (this.#state === 'over') return;

      if ('error' in frame || frame.command === 'MESSAGE') this.#listener.message(frame);
      else this.#take(frame);
    }
  }

  #take(frame: Frame): void {
    const receipt = headerOf(frame, 'receipt-id');

    if (frame.command === 'CONNECTED' && !this.isOpen) this.#begin(frame);

    if (frame.command === 'RECEIPT' && receipt !== undefined) {
      this.#receipts.get(receipt)?.(true);
      this.#receipts.delete(receipt);
    }

    if (frame.command === 'ERROR') {
      const said = [headerOf(frame, 'message'), textOf(frame)].filter(Boolean).join(': ');
      this.#end({ how: this.isOpen ? 'error' : 'refused', said, receipt });
    }
  }

  #begin(connected: Frame): void {
    const version = headerOf(connected, 'version');
    const [sends = 0, wants = 0] = headerOf(connected, 'heart-beat')?.split(',').map(Number) ?? [];

    const every = (agreedMs: number, action: () => void): number =>
      this.#timers.push(setInterval(action, Math.min(Math.max(agreedMs || 0, HEARTBEAT_MS), 1e9)));

    this.#state = 'open';
    this.#frames.version = version === '1.2' || version === '1.1' ? version : '1.0';
    clearTimeout(this.#unanswered);

    if (wants > 0) every(wants, () => this.#socket.send('\n'));
    every(sends, () => this.#countSilence(sends > 0));

    this.#listener.connected(connected);
  }

  #countSilence(beatsWerePromised: boolean): void {
    if (++this.#silentBeats <= SILENT_BEATS) return;
    this.#silentBeats = 0;

    if (beatsWerePromised) this.#end({ how: 'silent' });
    else this.#listener.quiet?.();
  }

  #end(ending: Ending): void {
    if (this.#state === 'over') return;

    this.close();
    this.#listener.ended(ending);
  }
}

import type { Socket } from '../../../model/source.ts';
import { RetryLoop } from '../../kit/retry.ts';
import { REPLY_WITHIN_MS, RelaySocket, type RelaySocketListener } from './relaySocket.ts';

/** Nostr has no heartbeat, so a quiet relay is asked for an event that cannot exist. */
export const PROBE_EVERY_MS = 20_000;
const PROBE = { ids: ['0'.repeat(64)], limit: 1 };

export type ConnectorState = 'connecting' | 'open' | 'stalled' | 'down';

interface ConnectorListener extends RelaySocketListener {
  opened(relaySocket: RelaySocket): void;
  /** The state has changed to anything but `open`. */
  lost(): void;
}

/** Keeps a socket open to one relay, and reconnects whenever it closes or stalls. */
export class RelayConnector {
  state: ConnectorState = 'connecting';
  readonly #open: () => Socket;
  readonly #listener: ConnectorListener;
  #socket: Socket | undefined;
  #relaySocket: RelaySocket | undefined;
  /** The one thing being waited for: the handshake, a probe's reply, or the next probe. */
  #timer: ReturnType<typeof setTimeout> | undefined;
  #frames = 0;
  readonly #retry = new RetryLoop(() => this.connect());

  constructor(open: () => Socket, listener: ConnectorListener) {
    this.#open = open;
    this.#listener = listener;
  }

  connect(): void {
    try {
      this.#socket = this.#open();
    } catch {
      // A browser throws for ws:// from an https page.
      this.drop('down');
      return;
    }

    const socket = this.#socket;
    const onLost = (): void => {
      if (this.#socket === socket) this.drop('down');
    };

    socket.addEventListener('open', () => this.#socket === socket && this.#opened(socket));
    socket.addEventListener('close', onLost);
    socket.addEventListener('error', onLost);
    this.#wait(REPLY_WITHIN_MS, () => this.drop('down'));
  }

  /** Closes this socket and reconnects, after a pause that grows with each failure. */
  drop(state: Exclude<ConnectorState, 'open'>, delayMs?: number): void {
    this.close();
    this.state = state;

    if (delayMs === undefined) this.#retry.backOff();
    else this.#retry.retryIn(delayMs);

    this.#listener.lost();
  }

  close(): void {
    const socket = this.#socket;
    this.#socket = undefined;

    clearTimeout(this.#timer);
    this.#retry.cancel();
    this.#relaySocket?.end();
    this.#relaySocket = undefined;
    socket?.close();
  }

  #opened(socket: Socket): void {
    const heard = (): void => {
      this.#frames += 1;
      this.#listener.heard();
    };

    this.#relaySocket = new RelaySocket(socket, { ...this.#listener, heard });
    this.state = 'open';
    this.#listener.opened(this.#relaySocket);
    this.#probe();
  }

  #probe(): void {
    const framesBefore = this.#frames;

    // Any frame is a sign of life, a refusal included.
    this.#relaySocket?.query(PROBE).catch(() => {});

    this.#wait(REPLY_WITHIN_MS, () => {
      if (this.#frames === framesBefore) {
        this.drop('stalled');
        return;
      }

      this.#retry.reset();
      this.#wait(PROBE_EVERY_MS - REPLY_WITHIN_MS, () => this.#probe());
    });
  }

  #wait(delayMs: number, then: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, delayMs);
  }
}

import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { encodeFrame, type Header, type StompVersion } from '../../../src/protocol/stomp.ts';
import { closeReason, POLICY_VIOLATION, SERVER_FAULT } from '../../socketRoutes.ts';
import type { Outlet } from '../log/follow.ts';

const HIGH_WATER_BYTES = 1024 * 1024;

/** One that has taken nothing for this long is cut off. It can resume. */
const STALLED_MS = 30_000;

const CLOSE_WITHIN_MS = 2000;

const encoder = new TextEncoder();

/** The sending half of one client's socket. */
export class Peer implements Outlet {
  version: StompVersion = '1.2';
  readonly #socket: WebSocket;
  readonly #stream: Duplex;
  readonly #closed = new AbortController();
  #draining: Promise<void> | undefined;

  constructor(socket: WebSocket, stream: Duplex) {
    this.#socket = socket;
    this.#stream = stream;

    socket.on('error', () => socket.terminate());
    socket.once('close', () => this.#closed.abort());
  }

  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  get isCongested(): boolean {
    return this.#socket.bufferedAmount > HIGH_WATER_BYTES;
  }

  drained(): Promise<void> {
    if (!this.isCongested || this.closed.aborted)
      return new Promise((resolve) => setImmediate(resolve));

    this.#draining ??= new Promise((resolve) => {
      const timer = setTimeout(() => this.#socket.terminate(), STALLED_MS);

      const finish = (): void => {
        clearTimeout(timer);
        this.#stream.off('drain', finish).off('close', finish);
        this.#draining = undefined;
        resolve();
      };

      this.#stream.on('drain', finish).on('close', finish);
    });

    return this.#draining;
  }

  send(command: string, headers: Header[], body = ''): void {
    this.write(encodeFrame({ command, headers, body: encoder.encode(body) }, this.version));
  }

  /** All that is written in one turn of the event loop leaves in one system call. */
  write(frame: Uint8Array | string): void {
    if (this.closed.aborted) return;

    if (this.#stream.writableCorked === 0) {
      this.#stream.cork();
      setImmediate(() => this.#stream.uncork());
    }

    this.#socket.send(frame, { binary: false });
  }

  /** Sends an ERROR frame, which in STOMP ends the connection. */
  refuse(message: string, receipt?: string): void {
    const headers: Header[] = [['message', message.replace(/[\0\r\n]/g, ' ')]];
    if (receipt !== undefined) headers.push(['receipt-id', receipt]);

    this.send('ERROR', headers);
    this.close(POLICY_VIOLATION);
  }

  /** Ends the connection for a cause that is not the client's, and that may pass. */
  fail(reason: string): void {
    this.close(SERVER_FAULT, closeReason(reason));
  }

  close(code = 1000, reason = ''): void {
    this.#socket.close(code, reason);
    this.#closed.abort();

    // One that does not answer would otherwise keep its socket for half a minute.
    setTimeout(() => this.#socket.terminate(), CLOSE_WITHIN_MS).unref();
  }
}

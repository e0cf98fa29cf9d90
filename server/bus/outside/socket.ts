import { STATUS_CODES } from 'node:http';
import type { WebSocket } from 'ws';
import type { Config } from '../../../src/model/config.ts';
import type { Credential } from '../../../src/model/source.ts';
import { encodeFrame } from '../../../src/protocol/stomp.ts';
import type { Socket, SocketEvent } from '../../../src/protocol/stompClient.ts';
import type { SessionDeps } from '../../../src/sources/graymatter/link/session.ts';
import type { Bus, BusConnection } from '../../proxy/bus.ts';

/** An outside bus, and the page's settings for it. */
export interface Upstream {
  stomp: Bus;
  config: Config;
}

/** Lets the server open sessions as a page does, on whichever node answers. */
export function sessionDeps(
  { stomp, config }: Upstream,
  credential: Credential | null,
): SessionDeps {
  return {
    config,
    credential,
    baseUrl: stomp.address.href,
    openSocket: (url, protocols) =>
      new UpstreamSocket(stomp.connect(protocols, new URL(url).searchParams)),
  };
}

type Listener = (event: SocketEvent) => void;

/** Gives each message as the bytes that came, so that one that is not UTF-8 spoils only itself. */
class UpstreamSocket implements Socket {
  readonly #listeners = new Map<string, Listener>();
  #socket: WebSocket | undefined;
  #isClosed = false;

  constructor(connecting: Promise<BusConnection>) {
    void connecting.then((connection) => this.#take(connection));
  }

  addEventListener(type: string, listener: Listener): void {
    this.#listeners.set(type, listener);
  }

  send(data: string): void {
    this.#socket?.send(data);
  }

  close(): void {
    this.#isClosed = true;
    this.#socket?.terminate();
  }

  #take(connection: BusConnection): void {
    if (connection.outcome === 'unreachable') {
      this.#emit('close', { reason: connection.reason });
      return;
    }

    if (connection.outcome === 'refused') {
      const message = `${connection.status} ${STATUS_CODES[connection.status]}`;
      this.#emit('message', {
        data: encodeFrame({ command: 'ERROR', headers: [['message', message]] }),
      });
      return;
    }

    this.#socket = connection.socket;
    if (this.#isClosed) {
      this.close();
      return;
    }

    this.#socket.on('message', (data) => this.#emit('message', { data }));
    this.#socket.on('close', (code, reason) =>
      this.#emit('close', { code, reason: String(reason) }),
    );
    this.#emit('open', {});
  }

  #emit(type: string, event: Partial<SocketEvent>): void {
    this.#listeners.get(type)?.({ data: undefined, code: 0, reason: '', ...event });
  }
}

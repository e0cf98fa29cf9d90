import { Client } from '@stomp/stompjs';
import WebSocket from 'ws';
import { unwrap } from '../../graymatter/unwrap.ts';

export interface ServerAddress {
  url: string;
  wsUrl: string;
  token: string;
}

/** One agent's connection to the server: an ordinary STOMP client, and REST. */
export class Connection {
  readonly #server: ServerAddress;
  readonly #instanceHeader: Record<string, string>;
  readonly #client: Client;

  constructor(server: ServerAddress, instanceId: string) {
    this.#server = server;
    this.#instanceHeader = { 'X-Agent-Instance-Id': instanceId };
    this.#client = new Client({
      webSocketFactory: () => new WebSocket(server.wsUrl, ['v12.stomp']),
      connectHeaders: { Authorization: `Bearer ${server.token}`, ...this.#instanceHeader },
      // The server is in this process, so the connection lasts as long as both ends do.
      reconnectDelay: 0,
      heartbeatIncoming: 0,
      heartbeatOutgoing: 0,
    });
  }

  open(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#client.onConnect = () => resolve();
      this.#client.onWebSocketClose = () => reject(new Error('The stand-in closed the socket.'));
      this.#client.activate();
    });
  }

  listen(destination: string, onMessage: (message: Record<string, unknown>) => void): void {
    this.#client.subscribe(destination, ({ body }) => onMessage(unwrap(body)));
  }

  send(destination: string, message: unknown): void {
    if (!this.#client.connected) return;

    const headers = { 'content-type': 'text/plain;charset=UTF-8', ...this.#instanceHeader };
    this.#client.publish({ destination, headers, body: JSON.stringify(message) });
  }

  /** A GET, or a POST if there is a body. */
  async call(path: string, body?: object): Promise<unknown> {
    const response = await fetch(`${this.#server.url}/v1/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${this.#server.token}` },
      body: body && JSON.stringify(body),
    });
    return response.json();
  }

  close(): Promise<void> {
    return this.#client.deactivate({ force: true });
  }
}

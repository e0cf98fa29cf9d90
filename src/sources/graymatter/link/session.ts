import { Client, type StompHeaders } from '@stomp/stompjs';
import type { Credential, Network, Socket } from '../../../model/source.ts';
import { isBroker, settingsOf } from './context.ts';
import { quote } from './rest.ts';
import { withShortcut } from './shortcut.ts';

const HEARTBEAT_MS = 10_000;
const CONNECT_WITHIN_MS = 10_000;

/** A bus may refuse a CONNECT for its own trouble, which no sign-in would cure. */
const OUTAGE = /not available|unavailable|internal server error/i;

export type Ending =
  /** An ERROR frame, in answer to CONNECT or to something later. */
  | { how: 'refused' | 'error'; said: string; receipt: string | undefined }
  /** Heart-beats stopped, or CONNECT was never answered. */
  | { how: 'silent' | 'unanswered' }
  | { how: 'closed'; code: number; said: string };

export interface SessionListener {
  connected(): void;
  message(body: string): void;
  heartbeat(): void;
  /** Called once, unless the session is closed from our side first. */
  ended(ending: Ending): void;
}

/** The sockets to try in turn. */
export function socketUrls(network: Network): URL[] {
  const { sockets } = settingsOf(network);
  const proxy = isBroker(network) ? 'proxy/broker/' : 'proxy/graymatter/swarm';

  return (sockets.length > 0 ? sockets : [proxy]).map(
    (address) => new URL(new URL(address, network.baseUrl).href.replace(/^http/, 'ws')),
  );
}

/** One STOMP connection, from its socket opening to its end. It never reconnects. */
export class StompSession {
  readonly #client: Client;
  readonly #listener: SessionListener;
  readonly #unanswered: ReturnType<typeof setTimeout>;
  readonly #subscriptionIds = new Set<string>();
  #socket: Socket | undefined;
  #over = false;

  constructor(
    network: Network,
    url: URL,
    credential: Credential | null,
    listener: SessionListener,
  ) {
    this.#listener = listener;
    this.#unanswered = setTimeout(() => this.#end({ how: 'unanswered' }), CONNECT_WITHIN_MS);

    this.#client = new Client({
      webSocketFactory: () => this.#socket,
      connectHeaders: connectHeaders(network, credential),
      reconnectDelay: 0,
      heartbeatIncoming: HEARTBEAT_MS,
      heartbeatOutgoing: HEARTBEAT_MS,
      // Nothing is logged. Without this the library still serializes every frame for its log.
      logRawCommunication: true,
      beforeConnect: () => this.#open(network, url, credential),
      onConnect: () => {
        clearTimeout(this.#unanswered);
        this.#takeShortcut();
        listener.connected();
      },
      onHeartbeatReceived: () => listener.heartbeat(),
      onHeartbeatLost: () => this.#end({ how: 'silent' }),
      onStompError: ({ headers, body }) => {
        const said = quote([headers.message, body].filter((part) => part).join(': '), credential);
        const how = this.#client.connected || OUTAGE.test(said) ? 'error' : 'refused';

        this.#end({ how, said, receipt: headers['receipt-id'] });
      },
      onWebSocketClose: ({ code, reason }: CloseEvent) => {
        this.#end({ how: 'closed', code, said: quote(reason ?? '', credential) });
      },
    });

    this.#client.activate();
  }

  get isOpen(): boolean {
    return !this.#over && this.#client.connected;
  }

  /** The receipt is never waited for. It is asked for so that an ERROR can name its cause. */
  subscribe(destination: string): void {
    const id = encodeURIComponent(destination);

    this.#subscriptionIds.add(id);
    this.#client.subscribe(destination, ({ body }) => this.#deliver(body), { id, receipt: id });
  }

  unsubscribe(destination: string): void {
    const id = encodeURIComponent(destination);

    this.#subscriptionIds.delete(id);
    this.#client.unsubscribe(id);
  }

  publish(destination: string, body: string): void {
    // The server's handlers take a raw string, and would have JSON converted for them first.
    const headers = { 'content-type': 'text/plain;charset=UTF-8' };
    this.#client.publish({ destination, body, headers });
  }

  close(): void {
    if (this.#over) return;

    this.#over = true;
    clearTimeout(this.#unanswered);

    // Not waiting for a goodbye, which a half-open socket would never give.
    void this.#client.deactivate({ force: true });
    this.#socket?.close();
  }

  #takeShortcut(): void {
    const socket = this.#client.webSocket;

    if (socket?.onmessage) {
      socket.onmessage = withShortcut(
        socket.onmessage,
        (body) => this.#deliver(body),
        (id) => this.#subscriptionIds.has(id),
      );
    }
  }

  #deliver(body: string): void {
    if (!this.#over) this.#listener.message(body);
  }

  #open(network: Network, url: URL, credential: Credential | null): void {
    const address = new URL(url);

    if (credential !== null && settingsOf(network).tokenInQuery && !isBroker(network)) {
      address.searchParams.set('token', credential.secret);
    }

    try {
      this.#socket = network.openSocket(address.href, ['v12.stomp']);
      this.#socket.addEventListener('error', () => {});
    } catch {
      // The browser's message is not shown, because it quotes the URL and so perhaps the token.
      const said = 'The browser refused to open the socket, as it does for ws: on an https: page.';
      queueMicrotask(() => this.#listener.ended({ how: 'closed', code: 0, said }));
      this.close();
    }
  }

  #end(ending: Ending): void {
    if (this.#over) return;

    this.close();
    this.#listener.ended(ending);
  }
}

function connectHeaders(network: Network, credential: Credential | null): StompHeaders {
  if (credential === null) return {};

  return isBroker(network)
    ? { login: credential.identity.username, passcode: credential.secret }
    : { Authorization: `Bearer ${credential.secret}` };
}

import type { Server } from 'node:http';
import type { FrameImpl, StompHeaders } from '@stomp/stompjs';
import { type WebSocket, WebSocketServer } from 'ws';
import { queryOf } from '../support/backend.ts';
import { keepNewest } from '../support/bounded.ts';
import { Log } from '../support/log.ts';
import type { StreamFaults } from '../support/streamFaults.ts';
import { checkConnect, checkFrame } from './access.ts';
import type { Tokens } from './accounts.ts';
import type { GrayMatterSettings } from './settings.ts';
import { StompConnection } from './stompConnection.ts';
import { unwrap } from './unwrap.ts';

/** A larger frame closes the socket with 1009. */
const MAX_FRAME_BYTES = 2 * 1024 * 1024;

export interface ClientFrame {
  command: string;
  headers: StompHeaders;
}

export interface SentMessage {
  destination: string;
  headers: StompHeaders;
  body: string;
  /** The JSON object inside any wrappers; empty where there is none. */
  message: Record<string, unknown>;
  username: string | undefined;
}

/** Sees every SEND. `answer` reaches the sender's own `/user/queue/swarm-control`. */
export type SendHandler = (sent: SentMessage, answer: (body: string) => void) => void;

interface Subscriber {
  connection: StompConnection;
  id: string;
}

/** Routes messages between STOMP clients. */
export class Broker {
  readonly frames = new Log<ClientFrame>();
  readonly sent = new Log<SentMessage>();
  onSend: SendHandler = () => {};

  readonly #settings: GrayMatterSettings;
  readonly #tokens: Tokens;
  readonly #streams: StreamFaults;
  readonly #connections = new Set<StompConnection>();
  readonly #recent: { destination: string; body: string }[] = [];
  #messageCount = 0;

  constructor(settings: GrayMatterSettings, tokens: Tokens, streams: StreamFaults) {
    this.#settings = settings;
    this.#tokens = tokens;
    this.#streams = streams;
  }

  attach(server: Server): void {
    const sockets = new WebSocketServer({
      noServer: true,
      path: this.#settings.socketPath,
      maxPayload: MAX_FRAME_BYTES,
      handleProtocols: (offered) => offered.has('v12.stomp') && 'v12.stomp',
    });

    server.on('upgrade', (request, socket, head) => {
      const urlToken = queryOf({ url: request.url ?? '' }).get('token') ?? undefined;
      sockets.handleUpgrade(request, socket, head, (client) => this.#serve(client, urlToken));
    });
  }

  subscribers(destination: string): number {
    return this.#subscribersOf(destination).length;
  }

  publish(destination: string, body: string): void {
    const subscribers = this.#subscribersOf(destination);

    if (destination.startsWith('/queue/')) {
      // A queue's subscribers take turns, which is how a console could steal an agent's commands.
      const turn = this.#messageCount % subscribers.length;
      this.#deliver(subscribers.slice(turn, turn + 1), destination, body);
      return;
    }

    this.#recent.push({ destination, body });
    keepNewest(this.#recent, this.#settings.replay);
    this.#streams.carry(() => this.#deliver(subscribers, destination, body));
  }

  #subscribersOf(destination: string, among = this.#connections): Subscriber[] {
    return [...among]
      .filter((connection) => this.#streams.outlets.has(connection.outlet))
      .flatMap((connection) =>
        [...connection.subscriptions]
          .filter(([, subscribed]) => subscribed === destination)
          .map(([id]) => ({ connection, id })),
      );
  }

  #deliver(subscribers: Subscriber[], destination: string, body: string): void {
    for (const { connection, id } of subscribers) {
      this.#messageCount += 1;
      const headers = { destination, subscription: id, 'message-id': `m-${this.#messageCount}` };
      connection.send('MESSAGE', headers, body);
    }
  }

  #serve(socket: WebSocket, urlToken: string | undefined): void {
    const connection: StompConnection = new StompConnection(socket, (frame) => {
      this.#handle(connection, frame, urlToken);
      this.frames.add({ command: frame.command, headers: frame.headers });
    });

    this.#connections.add(connection);
    this.#streams.outlets.add(connection.outlet);
    socket.on('close', () => {
      this.#connections.delete(connection);
      this.#streams.outlets.delete(connection.outlet);
    });
  }

  #handle(connection: StompConnection, frame: FrameImpl, urlToken: string | undefined): void {
    const { command, headers } = frame;

    if (!connection.connected) {
      this.#connect(connection, frame, urlToken);
      return;
    }

    const error = checkFrame(frame, this.#settings);
    if (error) {
      const { refusesBy } = this.#settings;

      if (refusesBy === 'error') connection.refuse(error, frame);
      else connection.outlet.hold();

      if (refusesBy === 'close') connection.outlet.cut();
      return;
    }

    if (command === 'SUBSCRIBE') this.#subscribe(connection, headers);
    if (command === 'UNSUBSCRIBE') connection.subscriptions.delete(headers.id ?? '');
    if (command === 'SEND') this.#receive(connection, frame);

    if (headers.receipt && (this.#settings.receipts || command === 'DISCONNECT')) {
      connection.send('RECEIPT', { 'receipt-id': headers.receipt });
    }
  }

  #connect(connection: StompConnection, frame: FrameImpl, urlToken: string | undefined): void {
    const result = checkConnect(frame, { urlToken, tokens: this.#tokens }, this.#settings);

    if ('error' in result) {
      connection.refuse(result.error, frame);
      return;
    }

    connection.username = result.account?.username;
    connection.accept(frame, this.#settings.heartbeatMs);
  }

  #subscribe(connection: StompConnection, { id = '', destination = '' }: StompHeaders): void {
    connection.subscriptions.set(id, destination);

    for (const earlier of this.#recent) {
      if (earlier.destination !== destination) continue;
      this.#deliver([{ connection, id }], destination, earlier.body);
    }
  }

  #receive(connection: StompConnection, { headers, body }: FrameImpl): void {
    const destination = headers.destination ?? '';
    const { username } = connection;
    const sent = { destination, headers, body, message: unwrap(body), username };

    if (!destination.startsWith('/app/')) this.publish(destination, body);

    this.onSend(sent, (answer) => {
      const queue = '/user/queue/swarm-control';
      this.#deliver(this.#subscribersOf(queue, new Set([connection])), queue, answer);
    });
    this.sent.add(sent);
  }
}

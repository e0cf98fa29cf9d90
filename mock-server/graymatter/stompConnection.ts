import { FrameImpl, Parser, type StompHeaders } from '@stomp/stompjs';
import type { WebSocket } from 'ws';
import { FaultyStream } from '../support/streamFaults.ts';

const HANDSHAKE = new Set(['CONNECT', 'STOMP', 'CONNECTED']);

/** The header and the body of an ERROR frame. */
export interface StompError {
  message: string;
  detail?: string;
}

/** STOMP 1.2 framing and heart-beats on one client's socket. */
export class StompConnection {
  readonly outlet: FaultyStream;
  /** Destinations by subscription id. */
  readonly subscriptions = new Map<string, string>();
  connected = false;
  username: string | undefined;
  readonly #socket: WebSocket;
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(socket: WebSocket, onFrame: (frame: FrameImpl) => void) {
    this.#socket = socket;
    this.outlet = new FaultyStream(
      (text) => socket.send(text),
      () => socket.terminate(),
    );

    const parser = new Parser(
      (raw) => {
        if (socket.readyState !== socket.OPEN) return;
        onFrame(FrameImpl.fromRawFrame(raw, !HANDSHAKE.has(raw.command ?? '')));
      },
      // Real agents offer heart-beats and then send none, so a client's are not policed.
      () => {},
    );

    socket.on('message', (data) => parser.parseChunk(data.toString()));
    socket.on('error', () => socket.terminate());
    socket.on('close', () => clearInterval(this.#heartbeat));
  }

  send(command: string, headers: StompHeaders, body = ''): void {
    const escapeHeaderValues = !HANDSHAKE.has(command);
    this.outlet.write(String(FrameImpl.marshall({ command, headers, body, escapeHeaderValues })));
  }

  /** Answers CONNECT, and beats at the slower of our rate and the one that the client asked for. */
  accept(connect: FrameImpl, heartbeatMs: number): void {
    this.connected = true;
    this.send('CONNECTED', { version: '1.2', 'heart-beat': `${heartbeatMs},${heartbeatMs}` });

    const wantedMs = Number(connect.headers['heart-beat']?.split(',')[1]);
    if (wantedMs > 0 && heartbeatMs > 0) {
      this.#heartbeat = setInterval(() => this.outlet.write('\n'), Math.max(wantedMs, heartbeatMs));
    }
  }

  refuse({ message, detail }: StompError, cause: FrameImpl): void {
    const { receipt } = cause.headers;
    this.send('ERROR', receipt ? { message, 'receipt-id': receipt } : { message }, detail);
    this.#socket.close(1002);
  }
}

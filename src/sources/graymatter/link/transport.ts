import type { LinkState } from '../../../model/link.ts';

/** Where a page's events come from: the bus itself, or the server's log of it. */
export interface BusTransport {
  readonly isUp: boolean;
  /** Opens a new connection at once, whatever the state of the last. */
  connect(): void;
  /** Puts a v0.1 event on the bus. Returns false if it cannot be sent. */
  publish(event: string, refused?: (said: string) => void): boolean;
  follow(topic: string): boolean;
  unfollow(topic: string): void;
  close(): void;
}

export interface TransportListener {
  /** From now on, all that is published will come. */
  up(): void;
  down(state: LinkState): void;
  /** The server's log says that an agent has registered. */
  registered(): void;
}

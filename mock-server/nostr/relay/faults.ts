/** Ways a relay can misbehave. Each may be changed while the relay runs. */
export class RelayFaults {
  /** The most stored events that one filter returns. Clients are not told. */
  resultCap = 500;
  /** Sends every event twice. */
  duplicates = false;
  /** Sends a tampered copy, with the real id, ahead of every event. */
  forgeries = false;
  /** Holds back live events for this long. */
  delayMs = 0;
  /** Answers each page with the newest events, whatever `until` says. */
  ignoreUntil = false;
  /** Drops published events and sends no `OK`. */
  swallowPublishes = false;
  /** Refuses published events with this text, such as `rate-limited: slow down`. */
  refusal: string | null = null;
  /** What needs NIP-42 authentication first. */
  authRequired: 'nothing' | 'writing' | 'everything' = 'nothing';
  /** Keeps sockets open but neither reads nor writes, like a connection that has silently died. */
  frozen = false;
}

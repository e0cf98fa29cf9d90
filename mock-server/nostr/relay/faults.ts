/** Ways a relay can misbehave. Each may be changed while the relay runs. */
export interface RelayFaults {
  /** The most stored events that one filter returns. Clients are not told. */
  resultCap: number;
  /** Sends every event twice. */
  duplicates: boolean;
  /** Sends a tampered copy, with the real id, ahead of every event. */
  forgeries: boolean;
  /** Holds back live events for this long. */
  delayMs: number;
  /** Answers each page with the newest events, whatever `until` says. */
  ignoreUntil: boolean;
  /** Drops published events and sends no `OK`. */
  swallowPublishes: boolean;
  /** Refuses published events with this text, such as `rate-limited: slow down`. */
  refusal: string | null;
  /** What needs NIP-42 authentication first. */
  authRequired: 'nothing' | 'writing' | 'everything';
  /** Keeps sockets open but neither reads nor writes, like a connection that has silently died. */
  frozen: boolean;
}

export const NO_FAULTS: RelayFaults = {
  resultCap: 500,
  duplicates: false,
  forgeries: false,
  delayMs: 0,
  ignoreUntil: false,
  swallowPublishes: false,
  refusal: null,
  authRequired: 'nothing',
  frozen: false,
};

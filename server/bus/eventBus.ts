import type { BusStatus } from '../../src/sources/graymatter/link/logProtocol.ts';
import type { Person } from '../access/caller.ts';
import type { RequestBackend, Voter } from '../decisions/backend.ts';
import type { EventLog } from './log/log.ts';
import type { Topics } from './log/reader.ts';

/** The bus that this server works with: its own, or an outside one. Methods throw an `ApiError`. */
export interface EventBus {
  log: EventLog;
  /** How requests that came on this bus are read and answered. */
  requests: RequestBackend;
  /** Why the server does not listen, and how to change that. Pages then listen alone. */
  aloneBecause(): string | undefined;
  status(): BusStatus;
  /** Returns what ends the calls. */
  onStatus(listener: () => void): () => void;
  /** The topics that this person may read. An answer of the last half minute may be used again. */
  topicsFor(person: Person): Promise<Topics>;
  /** Checks the person's sign-in afresh, and says who they are to this bus. */
  voter(person: Person, typedName: string): Promise<Voter>;
  /** Publishes a v0.1 event once, as this person. A 504 means that it may or may not have gone. */
  publish(person: Person, event: string): Promise<void>;
  /** The same for an event that the person wrote, and that the server has not checked. */
  relay(person: Person, event: string): Promise<void>;
}

/** Entries about the log itself have no topic, and are for anyone who may read some of it. */
export function includesTopic(topics: Topics, topic: string): boolean {
  return topics === 'all' || topic === '' || topics.includes(topic);
}

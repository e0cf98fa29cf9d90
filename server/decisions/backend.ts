import type { RequestRecord } from '../../src/decisions/record.ts';
import type { Identity } from '../../src/model/link.ts';
import type { Person } from '../access/caller.ts';
import type { RequestTransaction } from './transaction.ts';

/** A person, as the backend of a request knows them. */
export interface Voter {
  person: Person;
  /** The name that the vote is recorded and sent under. */
  name: string;
  /** Null where the name is not proven, so that no policy can count on it. */
  identity: Identity | null;
}

/** Which of a backend's requests one person may see. */
export interface Reader {
  mayRead(record: RequestRecord): boolean | Promise<boolean>;
  /** Why some may be kept back, as a sentence. */
  withheld: string | null;
}

export type ReaderOf = (record: RequestRecord) => Promise<Reader>;

/** What a person typed, before masking. It is sent on, and never stored. */
export interface Words {
  reason: string;
  picks: string[][];
  name?: string;
}

/** What differs with where a request came from. Each method may throw an `ApiError`. */
export interface RequestBackend {
  reader(person: Person): Promise<Reader>;
  voter(person: Person, typedName: string): Promise<Voter>;
  /** For a backend that holds its own requests: records what it now says of this one, if anything. */
  refresh?(id: string, person: Person): Promise<void>;
  /** Delivers `record.delivery` within the transaction that stores it. */
  store?(requests: RequestTransaction, record: RequestRecord, voter: Voter): Promise<void>;
  /**
   * Sends `record.delivery` once, after it was stored, and records how far it got. `words` is
   * absent when an answer is sent again.
   */
  deliver?(record: RequestRecord, voter: Voter, words?: Words): Promise<void>;
}

export type RequestBackends = Partial<Record<RequestRecord['origin'], RequestBackend>>;

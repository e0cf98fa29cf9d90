import type { SourceConfigs } from './config.ts';

export type SourceId = keyof SourceConfigs;

/** Anything that a source shows. Every time in the model is in epoch milliseconds. */
export interface Item {
  /** Unique within its table, across sources. Items refer to one another by key. */
  key: string;
  /** The protocol's own id, as page attributes and people use it. */
  id: string;
  source: SourceId;
}

export function keyOf(source: SourceId, id: string): string {
  return `${source}:${id}`;
}

/** A labelled value, so that a view can list what a protocol knows without knowing the protocol. */
export interface Fact {
  label: string;
  value: string;
  /** An id, hash, path or command: set in the fixed-width face. */
  mono?: boolean;
  /** Why this value deserves a second look. */
  warning?: string;
}

type MaybeFact = Omit<Fact, 'value'> & { value: string | null | undefined };

/** Leaves out the facts that have no value. */
export function knownFacts(facts: MaybeFact[]): Fact[] {
  return facts.filter((fact): fact is Fact => Boolean(fact.value));
}

/** Who did or asked something. On most transports this is the sender's own claim. */
export interface Party {
  name: string;
  /** Its row in the fleet, if it has one. */
  agentKey?: string;
}

/** A link to a view of this console, such as the session that an agent is. */
export interface Place {
  label: string;
  /** A route with its parts already encoded: `/sessions/3f2a`. */
  route: string;
}

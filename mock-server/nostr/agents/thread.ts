import { type Draft, type NostrEvent, tagValue } from '../identity.ts';
import { arithmetic } from '../problems/arithmetic.ts';
import { fragments, largestCities } from '../problems/datasets.ts';
import { primeSum } from '../problems/primes.ts';
import type { Part, Problem } from '../problems/problem.ts';

export const SWARM_HASHTAG = 'didactyl-swarm';

/** Written as a hashtag in a request, each makes that one swarm go wrong in its own way. */
export type SwarmFault =
  | 'queen-vanishes'
  | 'worker-dies'
  | 'over-claim'
  | 'wrong-subtotal'
  | 'out-of-budget'
  | 'two-queens'
  | 'heckler';

export function asksForFault(fault: SwarmFault, request: string): boolean {
  return request.toLowerCase().includes(`#${fault}`);
}

export function recognise(request: string): Problem | undefined {
  return (
    primeSum(request, asksForFault('over-claim', request) ? 4 : 5) ??
    fragments(request) ??
    largestCities(request) ??
    arithmetic(request)
  );
}

/** A thread as an agent has just read it from the relay. */
export class ThreadView {
  readonly root: NostrEvent;
  /** Oldest first, without the root. */
  readonly notes: NostrEvent[];
  readonly problem: Problem | undefined;
  readonly #relayUrl: string;

  constructor(root: NostrEvent, notes: NostrEvent[], relayUrl: string) {
    this.root = root;
    this.notes = notes.toSorted((a, b) => a.created_at - b.created_at);
    this.problem = recognise(root.content);
    this.#relayUrl = relayUrl;
  }

  suffers(fault: SwarmFault): boolean {
    return asksForFault(fault, this.root.content);
  }

  ofType(type: string, author?: string): NostrEvent[] {
    return this.notes.filter(
      (note) => tagValue(note, 'swarm-type') === type && (!author || note.pubkey === author),
    );
  }

  get plan(): NostrEvent | undefined {
    return this.ofType('claim', this.root.pubkey)[0];
  }

  claimsOn(part: Part): NostrEvent[] {
    return this.ofType('claim').filter(
      (note) => note.pubkey !== this.root.pubkey && names(note, part),
    );
  }

  resultsFor(part: Part): NostrEvent[] {
    return this.ofType('result').filter((note) => names(note, part));
  }

  /** The text of one result per part, or nothing while a part has none. */
  allResults(): string[] | undefined {
    const results = this.problem?.parts.map((part) => this.resultsFor(part)[0]?.content);
    return results?.every((text) => text !== undefined) ? results : undefined;
  }

  repliesTo(parent: NostrEvent): NostrEvent[] {
    return this.notes.filter((note) =>
      note.tags.some((tag) => tag[0] === 'e' && tag[1] === parent.id),
    );
  }

  reply(type: string, content: string, parent = this.root): Draft {
    const tags = [['e', this.root.id, this.#relayUrl, 'root']];
    if (parent !== this.root) tags.push(['e', parent.id, this.#relayUrl, 'reply']);

    return { content, tags: [...tags, ['t', SWARM_HASHTAG], ['swarm-type', type]] };
  }
}

function names(note: NostrEvent, part: Part): boolean {
  return note.content.split('\n', 1)[0]?.includes(part.label) ?? false;
}

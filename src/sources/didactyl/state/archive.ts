import { KIND, type NostrEvent, taggedIds } from '../nostr/event.ts';
import { Groups } from '../threads/groups.ts';

const REPLACEABLE: ReadonlySet<number> = new Set([KIND.profile, KIND.follows, KIND.relayList]);

/** An ordinary note weighs one. A longer event weighs as many notes as it would fill. */
const CHARACTERS_PER_NOTE = 2000;

interface ArchivedEvent {
  event: NostrEvent;
  servedBy: string[];
}

function weightOf({ content, tags }: NostrEvent): number {
  const characters = tags.reduce((sum, tag) => sum + tag.join().length + 16, content.length);
  return Math.ceil((characters + 1) / CHARACTERS_PER_NOTE);
}

/** Every accepted event by id, with the relays that served it. */
export class Archive {
  readonly #held = new Map<string, ArchivedEvent>();
  readonly #newest = new Map<string, NostrEvent>();
  /** Deletion requests by target. One may come before the note that it retracts. */
  readonly #deletions = new Groups<NostrEvent>();
  #weight = 0;

  get weight(): number {
    return this.#weight;
  }

  get(id: string): NostrEvent | undefined {
    return this.#held.get(id)?.event;
  }

  all(): NostrEvent[] {
    return [...this.#held.values()].map(({ event }) => event);
  }

  servedBy(id: string): string[] {
    return this.#held.get(id)?.servedBy ?? [];
  }

  /** An author's current profile, follow list or relay list. */
  newest(kind: number, author: string): NostrEvent | undefined {
    return this.#newest.get(`${kind}:${author}`);
  }

  /** Only its own author can retract a note. */
  isRetracted({ id, pubkey }: NostrEvent): boolean {
    for (const deletion of this.#deletions.get(id)) {
      if (deletion.pubkey === pubkey) return true;
    }
    return false;
  }

  add(event: NostrEvent): void {
    this.#held.set(event.id, { event, servedBy: [] });
    this.#weight += weightOf(event);

    for (const target of deletionTargets(event)) this.#deletions.add(target, event);

    if (REPLACEABLE.has(event.kind) && replaces(event, this.newest(event.kind, event.pubkey))) {
      this.#newest.set(`${event.kind}:${event.pubkey}`, event);
    }
  }

  /** False if the event is not held, or the relay was already noted. */
  markServed(id: string, relay: string): boolean {
    const held = this.#held.get(id);
    if (!held || held.servedBy.includes(relay)) return false;

    held.servedBy = [...held.servedBy, relay].sort();
    return true;
  }

  remove(event: NostrEvent): void {
    this.#held.delete(event.id);
    this.#weight -= weightOf(event);

    for (const target of deletionTargets(event)) this.#deletions.delete(target, event);

    if (this.newest(event.kind, event.pubkey) === event) {
      this.#newest.delete(`${event.kind}:${event.pubkey}`);
    }
  }
}

export function deletionTargets(event: NostrEvent): string[] {
  return event.kind === KIND.deletion ? taggedIds(event, 'e') : [];
}

/** NIP-01: the later event wins, and on a tie the lower id. */
function replaces(event: NostrEvent, current: NostrEvent | undefined): boolean {
  if (!current) return true;

  return event.created_at === current.created_at
    ? event.id < current.id
    : event.created_at > current.created_at;
}

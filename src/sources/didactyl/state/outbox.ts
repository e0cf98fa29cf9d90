import type { NoteDelivery } from '../../../model/thread.ts';
import { type NostrEvent, tagValues } from '../nostr/event.ts';
import type { Archive } from './archive.ts';

interface Outgoing {
  event: NostrEvent;
  queuedAt: number;
  relays: string[];
  refusals: Map<string, string>;
  observed: boolean;
}

/** The notes signed on this console, and what has become of each. */
export class Outbox {
  readonly #notes = new Map<string, Outgoing>();
  readonly #archive: Archive;

  constructor(archive: Archive) {
    this.#archive = archive;
  }

  has(id: string): boolean {
    return this.#notes.has(id);
  }

  /** True of a note of ours that no relay has taken. */
  isUnsent(id: string): boolean {
    const state = this.deliveryOf(id)?.state;
    return state === 'queued' || state === 'rejected';
  }

  queue(event: NostrEvent, relays: string[], queuedAt: number): void {
    this.#notes.set(event.id, { event, queuedAt, relays, refusals: new Map(), observed: false });
  }

  refuse(id: string, relay: string, reason: string): boolean {
    const refusals = this.#notes.get(id)?.refusals;
    if (!refusals || refusals.has(relay)) return false;

    refusals.set(relay, reason);
    return true;
  }

  /**
   * Returns the ids of our notes that this event shows someone else to have seen. Looking only
   * forwards is enough: nobody can cite a note before it has been queued.
   */
  observe(event: NostrEvent): string[] {
    if (this.#notes.size === 0) return [];

    return ['e', 'E', 'q']
      .flatMap((name) => tagValues(event, name))
      .filter((id) => {
        const ours = this.#notes.get(id);
        if (!ours || ours.event.pubkey === event.pubkey) return false;

        ours.observed = true;
        return true;
      });
  }

  remove(id: string): void {
    this.#notes.delete(id);
  }

  /** The notes that a relay has neither taken nor refused for good, oldest first. */
  unsentTo(relay: string): NostrEvent[] {
    return [...this.#notes.values()]
      .filter((note) => note.relays.includes(relay) && this.#at(note, relay).state === 'waiting')
      .map((note) => note.event);
  }

  deliveryOf(id: string): NoteDelivery | null {
    const note = this.#notes.get(id);
    if (!note) return null;

    const relays = note.relays.map((url) => this.#at(note, url));
    return { state: this.#stateOf(note), queuedAt: note.queuedAt, relays };
  }

  #at({ event, refusals }: Outgoing, url: string): NoteDelivery['relays'][number] {
    if (this.#archive.servedBy(event.id).includes(url)) {
      return { url, state: 'accepted', reason: null };
    }

    const reason = refusals.get(url) ?? null;
    return { url, state: reason === null ? 'waiting' : 'refused', reason };
  }

  #stateOf({ event, relays, refusals, observed }: Outgoing): NoteDelivery['state'] {
    if (observed) return 'peer-observed';
    if (this.#archive.servedBy(event.id).length > 0) return 'relay-accepted';

    return relays.every((url) => refusals.has(url)) ? 'rejected' : 'queued';
  }
}

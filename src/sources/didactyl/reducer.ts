import type { Board } from '../../model/board.ts';
import type { Config } from '../../model/config.ts';
import type { Reducer } from '../../model/source.ts';
import type { SettingChange } from '../../model/thread.ts';
import type { Input } from './inputs.ts';
import { KIND, type NostrEvent } from './nostr/event.ts';
import { Publisher } from './rows/publisher.ts';
import { deletionTargets } from './state/archive.ts';
import { evict } from './state/eviction.ts';
import { NostrState } from './state/nostrState.ts';

/** In ordinary notes: room for three threads of the largest size that is tested. */
export const CAPACITY = 30_000;

/** Making room takes a pass over everything held, so it is done seldom and in bulk. */
const EVICTION_SHARE = 0.1;

export class DidactylReducer implements Reducer<Input> {
  readonly nostr: NostrState;
  readonly #board: Board;
  readonly #publisher: Publisher;
  readonly #capacity: number;
  /** How many more events to turn away before looking for room again. */
  #fullFor = 0;

  constructor(config: Config, board: Board, capacity = CAPACITY) {
    this.nostr = new NostrState(config.didactyl);
    this.#board = board;
    this.#publisher = new Publisher(this.nostr, board, config.now === undefined);
    this.#capacity = capacity;
  }

  apply(input: Input, arrivedAt: number): boolean {
    switch (input.type) {
      case 'event':
        return this.#receive(input.event, input.relay, arrivedAt);
      case 'served':
        return this.#served(input.id, input.relay);
      case 'queued':
        return this.#queue(input.event, input.relays, arrivedAt);
      case 'refused':
        this.nostr.touch(input.id);
        return this.nostr.outbox.refuse(input.id, input.relay, input.reason);
      case 'retried':
        return this.#retry(input.id, input.relays, arrivedAt);
      case 'discarded':
        return this.#discard(input.id);
      case 'setting':
        return this.#change(input.serial, input.change);
    }
  }

  publish(now: number): void {
    this.#publisher.publish(now);
  }

  /** Keeps current settings, unsent notes, and threads that hold a worker's question. */
  mustKeep(input: Input): boolean {
    const { settings, outbox, forest, trustAnchors } = this.nostr;
    if (input.type === 'setting') return settings.isInForce(input.serial, input.change);

    // Without these, a refused note that was kept earlier would come back.
    if (input.type === 'retried' || input.type === 'discarded') return true;

    const event = 'event' in input ? input.event : this.nostr.archive.get(input.id);
    if (!event) return false;
    if (event.kind === KIND.follows) return trustAnchors.includes(event.pubkey);
    if (outbox.isUnsent(event.id)) return true;
    if (outbox.deliveryOf(event.id)?.relays.some(({ state }) => state === 'waiting')) return true;

    return [event.id, ...deletionTargets(event)].some((id) => {
      const threadId = forest.threadOf(id) ?? this.nostr.rootsOn(id)[0]?.id;
      return threadId !== undefined && this.#publisher.holdsDecisions(forest.familyOf(threadId));
    });
  }

  #receive(event: NostrEvent, relay: string, arrivedAt: number): boolean {
    const { archive } = this.nostr;

    if (!archive.get(event.id)) {
      if (!this.#makeRoom(event, arrivedAt)) return false;
      this.nostr.add(event);
      this.#publisher.arrived(event, arrivedAt);
    }
    return this.#served(event.id, relay);
  }

  #served(id: string, relay: string): boolean {
    const { archive, outbox, changes } = this.nostr;
    if (!archive.markServed(id, relay)) return false;

    // A relay serving a note changes its thread only if the note is ours.
    if (outbox.has(id)) this.nostr.touch(id);
    else changes.notes.add(id);
    return true;
  }

  #queue(event: NostrEvent, relays: string[], queuedAt: number): boolean {
    const { archive, outbox } = this.nostr;
    if (outbox.has(event.id)) return false;

    outbox.queue(event, relays, queuedAt);
    if (!archive.get(event.id)) this.nostr.add(event);

    this.nostr.touch(event.id);
    return true;
  }

  #retry(id: string, relays: string[], queuedAt: number): boolean {
    const event = this.#rejected(id);
    if (!event) return false;

    this.nostr.outbox.queue(event, relays, queuedAt);
    this.nostr.touch(id);
    return true;
  }

  #discard(id: string): boolean {
    const event = this.#rejected(id);
    if (event) this.nostr.remove(event);

    return event !== undefined;
  }

  #rejected(id: string): NostrEvent | undefined {
    const { archive, outbox } = this.nostr;
    return outbox.deliveryOf(id)?.state === 'rejected' ? archive.get(id) : undefined;
  }

  #change(serial: number, change: SettingChange): boolean {
    if (!this.nostr.settings.apply(serial, change)) return false;

    if (change.name === 'answer') this.nostr.changes.threads.add(change.rootId);
    else this.nostr.trustChanged();
    return true;
  }

  /** False if the event must be dropped, because everything held is waiting on a person. */
  #makeRoom(event: NostrEvent, now: number): boolean {
    const { archive } = this.nostr;
    if (archive.weight < this.#capacity || this.#publisher.mayCloseQuestion(event)) return true;

    const share = Math.ceil(this.#capacity * EVICTION_SHARE);
    let dropped = 0;

    if (this.#fullFor-- <= 0) {
      // A question that has not been drawn yet is as open as any other.
      this.publish(now);
      dropped = evict(this.nostr, this.#capacity - share, this.#publisher.waitingThreads(), now);
      this.#fullFor = archive.weight < this.#capacity ? 0 : share;
    }

    const hasRoom = archive.weight < this.#capacity;
    this.#board.evicted('didactyl', 'Nostr events', dropped + (hasRoom ? 0 : 1));
    return hasRoom;
  }
}

import { BoundedMap, excess } from '../../kit/boundedMap.ts';
import type { BusEvent } from '../input.ts';
import { type Step, statusOf, stepOf } from './step.ts';
import { Timeline } from './timeline.ts';

/*
 * Caps are enforced by a sweep each time the threads, or their steps, have grown by a tenth. That
 * keeps the cost of an event the same at any size, and lets each cap be passed by that tenth.
 */

/** Half as many again as the largest task graph that the console is measured with. */
export const MAX_TASKS = 15_000;
/** Threads whose decision is settled. Open ones do not count against any cap. */
export const MAX_SETTLED = 5_000;
/** Threads that are no task yet, such as an ack that came ahead of its command. */
const MAX_STRAYS = 2_000;
/** Steps take most of the memory. Past this, the quietest timelines are cut to their landmarks. */
export const MAX_STEPS_IN_ALL = 40_000;
/** Event ids kept to recognise a repeat, which comes within seconds of its original. */
export const MAX_IDS_SEEN = 60_000;

const NO_THREAD = '';

export interface ThreadsListener {
  touched(thread: Timeline): void;
  removed(thread: Timeline): void;
  /** Whether a person still has to see to the thread's decision. */
  needsPerson(thread: Timeline, now: number): boolean;
  evicted(what: string, count: number): void;
}

/** Sorts events into threads, and tells a new event from a repeat. */
export class Timelines {
  readonly #threads = new Map<string, Timeline>();
  /** The timeline of each recent event, by the event's id. */
  readonly #seen = new BoundedMap<string, string>(MAX_IDS_SEEN);
  /** The server gives a retried command a new id, and the replies know no other. */
  readonly #aliases = new Map<string, string>();
  readonly #listener: ThreadsListener;
  #stepCount = 0;
  #sweepAt = { threads: MAX_STRAYS, steps: MAX_STEPS_IN_ALL };

  constructor(listener: ThreadsListener) {
    this.#listener = listener;
  }

  get(id: string): Timeline | undefined {
    return this.#threads.get(id);
  }

  /** The thread that an event is in, or would be put in. */
  homeOf({ thread, parent }: BusEvent): string {
    const home = thread === parent ? this.#seen.get(parent) || thread : thread;
    return this.#aliases.get(home) ?? home;
  }

  /** Returns the event's thread, or undefined if its id has been seen before. */
  add(event: BusEvent, arrivedAt: number): string | undefined {
    if (this.#seen.get(event.id) !== undefined) return undefined;

    // Presence is most of the traffic, and is on no timeline.
    if (event.type.startsWith('presence.')) {
      this.#seen.set(event.id, NO_THREAD);
      return event.thread;
    }

    const home = this.homeOf(event);
    const thread = this.#threads.get(home);

    // The server hands over a decision's events again long after their ids were forgotten.
    if (thread?.holdsDecision && thread.has(event.id)) return undefined;

    this.#seen.set(event.id, thread?.id ?? home);
    if (belongsOnTimeline(event)) this.#put(stepOf(event, arrivedAt), home);
    if (event.id !== home) this.#adopt(event.id, home);

    if (this.#threads.size > this.#sweepAt.threads || this.#stepCount > this.#sweepAt.steps) {
      this.#sweep(arrivedAt);
    }

    return home;
  }

  /** From now on, and for what has come already, `alias` is another name for `home`. */
  merge(alias: string, home: string): void {
    if (alias === home) return;

    this.#aliases.set(alias, home);

    const thread = this.#threads.get(alias);
    if (thread !== undefined) this.#move(thread, home, () => true);
  }

  #put(step: Step, home: string): void {
    const thread = this.#threads.get(home) ?? new Timeline(home);
    const before = thread.steps.length;

    thread.add(step);
    this.#stepCount += thread.steps.length - before;
    this.#threads.set(home, thread);
    this.#listener.touched(thread);
  }

  /** Replies that came ahead of their parent have waited in a thread that bears its id. */
  #adopt(parentId: string, home: string): void {
    const waiting = this.#threads.get(parentId);
    if (waiting === undefined) return;

    const family = new Set([parentId]);

    for (const id of family) {
      for (const step of waiting.steps) {
        if (step.joins && step.parent === id) family.add(step.id);
      }
    }

    if (family.size > 1) this.#move(waiting, home, (step) => family.has(step.id));
  }

  #move(from: Timeline, home: string, moves: (step: Step) => boolean): void {
    this.#threads.delete(from.id);
    this.#stepCount -= from.steps.length;
    this.#listener.touched(from);

    for (const step of from.steps) {
      const destination = moves(step) ? home : from.id;

      this.#seen.set(step.id, destination);
      this.#put(step, destination);
    }
  }

  #sweep(now: number): void {
    const all = [...this.#threads.values()];
    const plain = all.filter((thread) => !thread.holdsDecision);
    const tasks = plain.filter((thread) => thread.isTask);
    const strays = plain.filter((thread) => !thread.isTask);
    const decisions = all.filter((thread) => thread.holdsDecision);

    const settled = excess(decisions, MAX_SETTLED, quietestFirst).filter(
      (thread) => !this.#listener.needsPerson(thread, now),
    );

    this.#evict(excess(strays, MAX_STRAYS, quietestFirst));
    this.#evict(excess(tasks, MAX_TASKS, finishedFirst), 'tasks');
    this.#evict(settled, 'settled decisions');
    if (this.#stepCount > MAX_STEPS_IN_ALL) this.#shortenTimelines();

    this.#sweepAt = {
      threads: this.#threads.size * 1.1 + MAX_STRAYS / 2,
      steps: Math.max(this.#stepCount, MAX_STEPS_IN_ALL) * 1.1,
    };
  }

  #evict(threads: Timeline[], what?: string): void {
    for (const thread of threads) {
      this.#threads.delete(thread.id);
      this.#stepCount -= thread.steps.length;
      this.#listener.removed(thread);
    }

    if (what !== undefined && threads.length > 0) this.#listener.evicted(what, threads.length);
  }

  #shortenTimelines(): void {
    const before = this.#stepCount;

    for (const thread of [...this.#threads.values()].sort(quietestFirst)) {
      if (this.#stepCount <= MAX_STEPS_IN_ALL * 0.8) break;

      const { length } = thread.steps;
      thread.shorten(1);

      this.#stepCount -= length - thread.steps.length;
      if (thread.steps.length < length) this.#listener.touched(thread);
    }

    if (this.#stepCount < before) this.#listener.evicted('task steps', before - this.#stepCount);
  }
}

/** A notice that is a thread to itself belongs in the feed alone. */
function belongsOnTimeline({ type, id, thread }: BusEvent): boolean {
  return thread !== id || statusOf(type) !== null;
}

function quietestFirst(first: Timeline, second: Timeline): number {
  return first.updatedAt - second.updatedAt;
}

function finishedFirst(first: Timeline, second: Timeline): number {
  return Number(second.isFinished) - Number(first.isFinished) || quietestFirst(first, second);
}

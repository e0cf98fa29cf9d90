import { BoundedMap, excess } from '../../kit/boundedMap.ts';
import type { Timing } from '../clock.ts';
import type { BusEvent } from '../input.ts';
import { type Step, statusOf, stepOf } from './step.ts';
import { Timeline } from './timeline.ts';

/*
 * Caps are enforced by a sweep each time the timelines, or their steps, have grown by a tenth. That
 * keeps the cost of an event the same at any size, and lets each cap be passed by that tenth.
 */

/** 1.5 times the largest task graph that the console is measured with. */
export const MAX_TASKS = 15_000;
/** Timelines that are no task yet, such as an ack that came ahead of its command. */
const MAX_UNASSIGNED = 2_000;
/** Steps take most of the memory. Past this, the quietest timelines are cut to their landmarks. */
export const MAX_STEPS_IN_ALL = 40_000;
/** Event ids kept to recognise a repeat, which comes within seconds of its original. */
export const MAX_IDS_SEEN = 60_000;

const NO_TIMELINE = '';

export interface TimelinesListener {
  touched(timeline: Timeline): void;
  removed(timeline: Timeline): void;
  /** Whether a request in the timeline still needs a person. */
  needsPerson(timeline: Timeline, now: number): boolean;
  evicted(what: string, count: number): void;
}

/** Sorts events into timelines, and tells a new event from a repeat. */
export class Timelines {
  readonly #timelines = new Map<string, Timeline>();
  /** The timeline of each recent event, by the event's id. */
  readonly #seen = new BoundedMap<string, string>(MAX_IDS_SEEN);
  /** The server gives a retried command a new id, and the replies know no other. */
  readonly #aliases = new Map<string, string>();
  readonly #listener: TimelinesListener;
  #stepCount = 0;
  #sweepAt = { timelines: MAX_UNASSIGNED, steps: MAX_STEPS_IN_ALL };

  constructor(listener: TimelinesListener) {
    this.#listener = listener;
  }

  get(id: string): Timeline | undefined {
    return this.#timelines.get(id);
  }

  /** The timeline that an event is in, or would be put in. */
  timelineIdOf({ thread, parent }: BusEvent): string {
    const timelineId = thread === parent ? this.#seen.get(parent) || thread : thread;
    return this.#aliases.get(timelineId) ?? timelineId;
  }

  /** Returns the event's timeline, or undefined if its id has been seen before. */
  add(event: BusEvent, timing: Timing): string | undefined {
    if (this.#seen.get(event.id) !== undefined) return undefined;

    // Presence is most of the traffic, and is on no timeline.
    if (event.type.startsWith('presence.')) {
      this.#seen.set(event.id, NO_TIMELINE);
      return event.thread;
    }

    const timelineId = this.timelineIdOf(event);
    const timeline = this.#timelines.get(timelineId);

    // A broker may deliver an event again long after its id was forgotten.
    if (timeline?.has(event.id)) return undefined;

    this.#seen.set(event.id, timeline?.id ?? timelineId);
    if (belongsOnTimeline(event)) this.#put(stepOf(event, timing), timelineId);
    if (event.id !== timelineId) this.#adopt(event.id, timelineId);

    if (this.#timelines.size > this.#sweepAt.timelines || this.#stepCount > this.#sweepAt.steps) {
      this.#sweep(timing.at);
    }

    return timelineId;
  }

  /** From now on, and for what has come already, `alias` is another name for `timelineId`. */
  merge(alias: string, timelineId: string): void {
    if (alias === timelineId) return;

    this.#aliases.set(alias, timelineId);

    const timeline = this.#timelines.get(alias);
    if (timeline !== undefined) this.#move(timeline, timelineId, () => true);
  }

  #put(step: Step, timelineId: string): void {
    const timeline = this.#timelines.get(timelineId) ?? new Timeline(timelineId);
    const before = timeline.steps.length;

    timeline.add(step);
    this.#stepCount += timeline.steps.length - before;
    this.#timelines.set(timelineId, timeline);
    this.#listener.touched(timeline);
  }

  /** Moves replies that arrived before their parent, which were filed under the parent's id. */
  #adopt(parentId: string, timelineId: string): void {
    const waiting = this.#timelines.get(parentId);
    if (waiting === undefined) return;

    const family = new Set([parentId]);

    for (const id of family) {
      for (const step of waiting.steps) {
        if (step.joins && step.parent === id) family.add(step.id);
      }
    }

    if (family.size > 1) this.#move(waiting, timelineId, (step) => family.has(step.id));
  }

  #move(from: Timeline, timelineId: string, moves: (step: Step) => boolean): void {
    this.#timelines.delete(from.id);
    this.#stepCount -= from.steps.length;
    this.#listener.touched(from);

    for (const step of from.steps) {
      const destination = moves(step) ? timelineId : from.id;

      this.#seen.set(step.id, destination);
      this.#put(step, destination);
    }
  }

  #sweep(now: number): void {
    const all = [...this.#timelines.values()];
    const tasks = all.filter((each) => each.isTask && !this.#listener.needsPerson(each, now));
    const unassigned = all.filter((timeline) => !timeline.isTask);

    this.#evict(excess(unassigned, MAX_UNASSIGNED, quietestFirst));
    this.#evict(excess(tasks, MAX_TASKS, finishedFirst), 'tasks');
    if (this.#stepCount > MAX_STEPS_IN_ALL) this.#shortenTimelines();

    this.#sweepAt = {
      timelines: this.#timelines.size * 1.1 + MAX_UNASSIGNED / 2,
      steps: Math.max(this.#stepCount, MAX_STEPS_IN_ALL) * 1.1,
    };
  }

  #evict(timelines: Timeline[], what?: string): void {
    for (const timeline of timelines) {
      this.#timelines.delete(timeline.id);
      this.#stepCount -= timeline.steps.length;
      this.#listener.removed(timeline);
    }

    if (what !== undefined && timelines.length > 0) this.#listener.evicted(what, timelines.length);
  }

  #shortenTimelines(): void {
    const before = this.#stepCount;

    for (const timeline of [...this.#timelines.values()].sort(quietestFirst)) {
      if (this.#stepCount <= MAX_STEPS_IN_ALL * 0.8) break;

      const { length } = timeline.steps;
      timeline.shorten(1);

      this.#stepCount -= length - timeline.steps.length;
      if (timeline.steps.length < length) this.#listener.touched(timeline);
    }

    if (this.#stepCount < before) this.#listener.evicted('task steps', before - this.#stepCount);
  }
}

/** An event with no correlation id and no task status appears only in the feed. */
function belongsOnTimeline({ type, id, thread, answer }: BusEvent): boolean {
  return thread !== id || answer !== undefined || statusOf(type) !== null;
}

function quietestFirst(first: Timeline, second: Timeline): number {
  return first.updatedAt - second.updatedAt;
}

function finishedFirst(first: Timeline, second: Timeline): number {
  return Number(second.isFinished) - Number(first.isFinished) || quietestFirst(first, second);
}

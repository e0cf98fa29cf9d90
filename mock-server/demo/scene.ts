import type { Log } from '../support/log.ts';
import { RouteError } from '../support/refusal.ts';

export const SECOND = 1_000;
export const MINUTE = 60 * SECOND;

/** The demo's time. Once it is stopped, no wait resolves, which ends every script. */
export class Clock {
  readonly #speed: number;
  readonly #startedAt = Date.now();
  readonly #timers = new Set<NodeJS.Timeout>();
  isStopped = false;

  constructor(speed: number) {
    this.#speed = speed;
  }

  now(): number {
    return this.#startedAt + (Date.now() - this.#startedAt) * this.#speed;
  }

  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      if (this.isStopped) return;

      const timer = setTimeout(() => {
        this.#timers.delete(timer);
        resolve();
      }, ms / this.#speed);
      this.#timers.add(timer);
    });
  }

  stop(): void {
    this.isStopped = true;
    this.#timers.forEach(clearTimeout);
  }
}

type Story = (scene: Scene) => void | Promise<void>;

/**
 * One script's clock and random numbers. A scene may begin in the past: its waits then cost nothing
 * until it has caught up, so the same script writes the demo's history and plays its present.
 * Each scene draws its own numbers, so what one does never depends on when another woke.
 */
export class Scene {
  readonly #clock: Clock;
  #state: number;
  #behindMs: number;

  constructor(clock: Clock, seed: number, behindMs = 0) {
    this.#clock = clock;
    this.#state = seed >>> 0;
    this.#behindMs = behindMs;
  }

  now(): number {
    return Math.round(this.#clock.now() - this.#behindMs);
  }

  /** Waits for that long, or for some time between the two. */
  async wait(shortestMs: number, longestMs = shortestMs): Promise<void> {
    const ms = this.between(shortestMs, longestMs);
    const skippedMs = Math.min(ms, this.#behindMs);

    this.#behindMs -= skippedMs;
    if (ms > skippedMs) await this.#clock.sleep(ms - skippedMs);
  }

  /** What `outcome` gives, or undefined if that takes too long. The scene is in the present after. */
  within<Value>(ms: number, outcome: Promise<Value>): Promise<Value | undefined> {
    this.#behindMs = 0;
    return Promise.race([outcome, this.#clock.sleep(ms).then(() => undefined)]);
  }

  /** The first matching entry, past or future, or undefined if none comes in time. */
  async hear<Entry>(
    ms: number,
    log: Log<Entry>,
    matches: (entry: Entry) => boolean,
  ): Promise<Entry | undefined> {
    const patience = new AbortController();
    const entry = await this.within(ms, log.waitFor(matches, patience.signal));

    patience.abort();
    return entry;
  }

  /** A whole number from `lowest` to `highest`, both included. */
  between(lowest: number, highest: number): number {
    // The linear congruential generator of Numerical Recipes.
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return lowest + Math.floor((this.#state / 2 ** 32) * (highest - lowest + 1));
  }

  /** Cycles through the items for ever, from a random start. */
  rotation<Items extends readonly [unknown, ...unknown[]]>(items: Items): () => Items[number] {
    let turn = this.between(0, items.length - 1);

    return () => {
      turn += 1;
      return items[turn % items.length] ?? items[0];
    };
  }

  /** Starts a story beside this one, and that much earlier. */
  play(story: Story, earlierMs = 0): void {
    void this.#branch(earlierMs).#attempt(story);
  }

  playAfter(delayMs: number, story: Story): void {
    this.play((scene) => scene.wait(delayMs).then(() => story(scene)));
  }

  /** Plays stories side by side, and goes on when the last has ended. */
  async together(stories: Story[]): Promise<void> {
    const branches = stories.map((story) => ({ story, scene: this.#branch(0) }));
    await Promise.all(branches.map(({ story, scene }) => story(scene)));

    this.#behindMs = Math.min(this.#behindMs, ...branches.map(({ scene }) => scene.#behindMs));
  }

  /** Plays episodes, numbered from 0, never two at once. That is what keeps the queue short. */
  async repeat(restMs: number, episode: (round: number) => void | Promise<void>): Promise<never> {
    for (let round = 0; ; round += 1) {
      await this.#attempt(() => episode(round));
      await this.wait(restMs * 0.8, restMs * 1.2);
    }
  }

  #branch(earlierMs: number): Scene {
    const seed = Math.imul(this.between(0, 2 ** 31), 0x9e3779b1);
    return new Scene(this.#clock, seed, this.#behindMs + earlierMs);
  }

  async #attempt(story: Story): Promise<void> {
    try {
      await story(this);
    } catch (error) {
      // A refusal means that the operator got there first, say by taking the task.
      if (error instanceof RouteError || this.#clock.isStopped) return;
      console.error('A scripted agent of the demo failed:', error);
    }
  }
}

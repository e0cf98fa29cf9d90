import { diagnoseTopic } from './diagnoses.ts';
import type { LinkProblems } from './problems.ts';
import type { StompSession } from './session.ts';

/** An agent's queue is never among these: its subscribers share its commands out between them. */
export const FIXED_TOPICS = [
  '/topic/messages',
  '/topic/statuses',
  '/topic/agents',
  '/topic/agent-commands',
  '/topic/workflow-monitoring',
  '/topic/swarm-graph',
  '/topic/git-activity',
  '/topic/team-projects',
  '/topic/team-progress',
];

/** While probing, each topic is given at least this long to be refused. */
const PROBE_MS = 200;

/** Access can be granted, so a later connection asks for a refused topic again. */
const REFUSAL_LASTS_MS = 10 * 60_000;

/**
 * The topics we want, less those that the bus refuses. A refusal ends the whole connection, and
 * need not name its topic. Then the next connection subscribes to one at a time, to find it.
 */
export class Subscriptions {
  /** When each refused topic was refused. */
  readonly #refused = new Map<string, number>();
  readonly #problems: LinkProblems;
  readonly #wanted = new Set(FIXED_TOPICS);
  readonly #cleared = new Set<string>();
  #probing = false;
  #suspect: string | undefined;

  constructor(problems: LinkProblems) {
    this.#problems = problems;
  }

  get missed(): string[] {
    return FIXED_TOPICS.filter((topic) => this.#refused.has(topic));
  }

  get active(): string[] {
    return [...this.#wanted].filter((topic) => !this.#refused.has(topic));
  }

  /** Resolves when every topic has been asked for, or the session has ended. */
  async open(session: StompSession, roundTripMs: number): Promise<void> {
    const allTopicsRefused = this.active.length === 0;

    for (const [topic, at] of this.#refused) {
      if (allTopicsRefused || performance.now() - at > REFUSAL_LASTS_MS) this.#forgetRefusal(topic);
    }

    const topics = this.active;
    const unconfirmed = this.#probing ? topics.filter((topic) => !this.#cleared.has(topic)) : [];
    this.#suspect = undefined;

    for (const topic of topics) {
      if (!unconfirmed.includes(topic)) session.subscribe(topic);
    }

    for (const topic of unconfirmed) {
      this.#suspect = topic;
      session.subscribe(topic);

      await new Promise((resolve) => setTimeout(resolve, Math.max(PROBE_MS, roundTripMs)));
      if (!session.isOpen) return;

      this.#cleared.add(topic);
    }

    this.#probing = false;
    this.#suspect = undefined;
  }

  /** Takes an ERROR that came soon after a SUBSCRIBE. Returns whether it found the topic. */
  blame(said: string, receipt: string | undefined): boolean {
    const mentioned: string[] = said.match(/\/topic\/[\w./%-]*\w/g) ?? [];

    const topic =
      this.active.find((it) => encodeURIComponent(it) === receipt || mentioned.includes(it)) ??
      this.#suspect;

    if (topic === undefined) {
      this.#probing = true;
      this.#cleared.clear();
      return false;
    }

    this.#refused.set(topic, performance.now());
    this.#report(topic, said);

    return true;
  }

  add(topic: string, session: StompSession): void {
    if (this.active.includes(topic)) return;

    this.#wanted.add(topic);
    this.#forgetRefusal(topic);
    this.#suspect = topic;
    session.subscribe(topic);
  }

  remove(topic: string, session: StompSession | undefined): void {
    if (this.active.includes(topic)) session?.unsubscribe(topic);

    this.#wanted.delete(topic);
    this.#cleared.delete(topic);
    this.#forgetRefusal(topic);
  }

  #forgetRefusal(topic: string): void {
    if (this.#refused.delete(topic)) this.#report(topic, null);
  }

  #report(topic: string, said: string | null): void {
    const missed = this.missed.join(', ');

    this.#problems.problem(topic, said === null ? null : diagnoseTopic(topic, said));
    this.#problems.blindSpot(
      'topics',
      missed ? `Requests on ${missed} are not seen: not allowed.` : null,
    );
  }
}

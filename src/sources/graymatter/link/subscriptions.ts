import type { Header } from '../../../protocol/stomp.ts';
import type { StompClient } from '../../../protocol/stompClient.ts';
import { diagnoseTopic } from './diagnoses.ts';
import type { LinkProblems } from './problems.ts';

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

/** Spring gives no receipt for a SUBSCRIBE, so this long with no error has to do for one. */
const RECEIPT_WITHIN_MS = 2000;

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
  readonly #fixed: string[];
  readonly #wanted: Set<string>;
  readonly #cleared = new Set<string>();
  #probing = false;
  #suspect: string | undefined;

  constructor(topics: string[], problems: LinkProblems) {
    this.#fixed = topics;
    this.#wanted = new Set(topics);
    this.#problems = problems;
  }

  get missed(): string[] {
    return this.#fixed.filter((topic) => this.#refused.has(topic));
  }

  get active(): string[] {
    return [...this.#wanted].filter((topic) => !this.#refused.has(topic));
  }

  /** Resolves when every topic is subscribed, or the session has ended. `answerMs` is how long a refusal may take. */
  async open(session: StompClient, headers: Header[], answerMs: number): Promise<void> {
    const allTopicsRefused = this.active.length === 0;

    for (const [topic, at] of this.#refused) {
      if (allTopicsRefused || performance.now() - at > REFUSAL_LASTS_MS) this.#forgetRefusal(topic);
    }

    const topics = this.active;
    const unconfirmed = this.#probing ? topics.filter((topic) => !this.#cleared.has(topic)) : [];
    this.#suspect = undefined;

    const receipts = topics
      .filter((topic) => !unconfirmed.includes(topic))
      .map((topic) => subscribe(session, topic, headers));

    for (const topic of unconfirmed) {
      const receipt = subscribe(session, topic, headers);

      this.#suspect = topic;
      receipts.push(receipt);

      await atMost(Math.min(Math.max(PROBE_MS, answerMs), RECEIPT_WITHIN_MS), receipt);
      if (!session.isOpen) return;

      this.#cleared.add(topic);
    }

    await atMost(RECEIPT_WITHIN_MS, Promise.all(receipts));
    if (!session.isOpen) return;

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

  add(topic: string, session: StompClient): void {
    if (this.active.includes(topic)) return;

    this.#wanted.add(topic);
    this.#forgetRefusal(topic);
    this.#suspect = topic;
    void subscribe(session, topic, []);
  }

  remove(topic: string, session: StompClient | undefined): void {
    if (this.active.includes(topic) && session?.isOpen) {
      session.send('UNSUBSCRIBE', [['id', encodeURIComponent(topic)]]);
    }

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

/** The receipt is named for the topic, so that an ERROR can name its cause. */
function subscribe(session: StompClient, topic: string, headers: Header[]): Promise<boolean> {
  const id = encodeURIComponent(topic);
  return session.request(id, 'SUBSCRIBE', [['id', id], ['destination', topic], ...headers]);
}

function atMost(ms: number, awaited: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);

    void awaited.then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}

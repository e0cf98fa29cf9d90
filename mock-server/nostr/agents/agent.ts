import { keepNewest } from '../../support/bounded.ts';
import { type Draft, type Identity, type NostrEvent, tagValue } from '../identity.ts';
import type { Query } from '../problems/problem.ts';
import type { Filter } from '../wire.ts';
import { RelayClient } from './client.ts';
import { SWARM_HASHTAG, ThreadView } from './thread.ts';

/** Every note wakes every agent, so without a budget two of them could talk for ever. */
const NOTES_PER_THREAD = 40;
const RETRY_MS = 250;

/** Hearing an old note again is harmless: an agent reads the thread before it acts. */
const REMEMBERED = 2_000;

export interface Timing {
  /** The pause before each step, which makes a run watchable. */
  paceMs: number;
  /** How long a thread stays silent before a worker takes on what others have left. */
  patienceMs: number;
}

export interface Turn {
  me: string;
  /** True once the thread has been silent for `patienceMs`. */
  impatient: boolean;
  query: Query;
  relayUrl: string;
}

/** What an agent does. It has no memory: each step follows from what the relay holds. */
export interface Role {
  profile: { name: string; specialty: string[] };
  /** What it listens to besides the swarm hashtag. */
  alsoHears?: Filter;
  /** The next note for a thread, if any. */
  contribute(thread: ThreadView, turn: Turn): Promise<Draft | undefined>;
  /** The next note for a note outside any thread, if any. */
  respond?(note: NostrEvent, turn: Turn): Promise<Draft | undefined>;
}

/** Runs a role as a relay client. Receiving only marks work; steps are taken one at a time. */
export class Agent {
  readonly identity: Identity;
  readonly #role: Role;
  readonly #timing: Timing;
  readonly #client: RelayClient;
  readonly #seen = new Set<string>();
  /** Ids of the roots and requests to look at, each with whether patience has run out. */
  readonly #agenda = new Map<string, boolean>();
  readonly #patience = new Map<string, NodeJS.Timeout>();
  #nextStep: NodeJS.Timeout | undefined;
  #running = false;

  constructor(identity: Identity, role: Role, relayUrl: string, timing: Timing) {
    this.identity = identity;
    this.#role = role;
    this.#timing = timing;
    this.#client = new RelayClient(relayUrl);
  }

  get pubkey(): string {
    return this.identity.pubkey;
  }

  /** Resolves once the agent is listening. After `stop` it starts afresh from the relay. */
  async start(): Promise<void> {
    this.#running = true;

    const filters = [{ kinds: [1], '#t': [SWARM_HASHTAG] }, this.#role.alsoHears ?? []].flat();
    await this.#client.open(filters, (event) => this.#hear(event));

    const about = 'A scripted agent of the Swarmdeck demo. No model is behind it.';
    const profile = JSON.stringify({ ...this.#role.profile, about, agent: true });
    await this.#publish({ kind: 0, content: profile });
    await this.#publish({ kind: 10_002, content: '', tags: [['r', this.#client.url]] });
  }

  stop(): void {
    this.#running = false;
    this.#client.close();

    for (const timer of [this.#nextStep, ...this.#patience.values()]) clearTimeout(timer);
    this.#nextStep = undefined;
    this.#seen.clear();
    this.#agenda.clear();
  }

  /** Acts now as it would after `patienceMs` of silence, so that a test need not wait. */
  losePatience(): void {
    for (const subject of this.#patience.keys()) this.#mark(subject, true);
  }

  #hear(event: NostrEvent): void {
    if (!this.#running || this.#seen.has(event.id)) return;
    this.#seen.add(event.id);

    const root = event.tags.find((tag) => tag[0] === 'e' && tag[3] === 'root')?.[1];
    const subject = isRoot(event) ? event.id : (root ?? event.id);
    this.#mark(subject, false);

    clearTimeout(this.#patience.get(subject));
    const timer = setTimeout(() => this.#mark(subject, true), this.#timing.patienceMs);
    this.#patience.set(subject, timer);

    keepNewest(this.#seen, REMEMBERED);
    keepNewest(this.#patience, REMEMBERED);
  }

  #mark(subject: string, impatient: boolean): void {
    this.#agenda.set(subject, impatient);
    this.#schedule(this.#timing.paceMs);
  }

  #schedule(delayMs: number): void {
    if (this.#running && this.#agenda.size > 0) {
      this.#nextStep ??= setTimeout(() => this.#work(), delayMs);
    }
  }

  async #work(): Promise<void> {
    let delayMs = this.#timing.paceMs;

    for (const [subject, impatient] of [...this.#agenda]) {
      this.#agenda.delete(subject);
      try {
        await this.#step(subject, impatient);
      } catch {
        // The relay is away or refusing. The work is delayed, never dropped.
        this.#agenda.set(subject, impatient);
        delayMs = Math.max(delayMs, RETRY_MS);
      }
    }

    this.#nextStep = undefined;
    this.#schedule(delayMs);
  }

  async #step(subject: string, impatient: boolean): Promise<void> {
    const query: Query = (filter) => this.#client.query(filter);
    const turn = { me: this.pubkey, impatient, query, relayUrl: this.#client.url };

    const [note] = await query({ ids: [subject] });
    if (!note) return;

    const draft = isRoot(note)
      ? await this.#contribute(note, turn)
      : await this.#role.respond?.(note, turn);
    if (draft) await this.#publish(draft);
  }

  async #contribute(root: NostrEvent, turn: Turn): Promise<Draft | undefined> {
    const notes = await turn.query({ kinds: [1], '#e': [root.id] });
    const spent = notes.filter((note) => note.pubkey === turn.me).length;
    if (spent >= NOTES_PER_THREAD) return undefined;

    return this.#role.contribute(new ThreadView(root, notes, turn.relayUrl), turn);
  }

  #publish(draft: Draft): Promise<void> {
    return this.#client.publish(this.identity.sign(draft));
  }
}

function isRoot(event: NostrEvent): boolean {
  return tagValue(event, 'swarm') === 'root';
}

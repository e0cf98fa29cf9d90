import type { LinkState, Offer } from '../../../model/link.ts';
import { Poller } from '../../kit/poller.ts';
import { decodeFrame } from '../decode/frame.ts';
import { DEFAULT_TTL_MS } from '../decode/request.ts';
import { ServerApprovals } from './approvals.ts';
import { Bus } from './bus.ts';
import { type BusContext, isBroker } from './context.ts';
import { takeHandover } from './handover.ts';
import { LinkProblems } from './problems.ts';
import { pollDirectory, pollGraph, pollRegistry, type RestDeps } from './registry.ts';
import { Rest } from './rest.ts';

/** The pace of agents' own heartbeats. */
const FLEET_POLL_MS = 30_000;

/** Short, because no event announces an approval and someone is waiting on it. */
const APPROVAL_POLL_MS = 3_000;

const OFFERS: Offer[] = ['sign-in', 'roll-call', 'follow-workflow'];

const RECENT_WATCHER =
  'The server began keeping watch under five minutes ago. A request from before then may be missing.';

/** Receives from the bus and the REST routes, and reloads after each reconnect. */
export class BusLink implements RestDeps {
  readonly context: BusContext;
  readonly rest: Rest;
  readonly problems: LinkProblems;
  readonly bus: Bus;
  readonly approvals: ServerApprovals;
  readonly directory = new Poller(FLEET_POLL_MS, () => pollDirectory(this));

  readonly #polls: Poller[];
  /** When we last knew that we could hear the bus. Null before the first time. */
  #heardAt: number | null;
  #disconnectedSince: number | null;
  /** Counts the times that the bus came up or went down, so that a stale reload is ignored. */
  #generation = 0;
  #isCurrent = false;
  #watcherWarningTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(context: BusContext) {
    this.context = context;
    this.rest = new Rest(context, context.credential);
    this.problems = new LinkProblems(context);
    this.approvals = new ServerApprovals(this);
    this.#heardAt = context.restoredUntil;
    this.#disconnectedSince = context.restoredUntil;

    this.#polls = isBroker(context)
      ? []
      : [
          this.directory,
          new Poller(FLEET_POLL_MS, () => pollRegistry(this)),
          new Poller(FLEET_POLL_MS, () => pollGraph(this)),
          new Poller(APPROVAL_POLL_MS, () => this.approvals.poll()),
        ];

    this.bus = new Bus(context, this.problems, {
      message: (body) => this.#receive(body),
      heartbeat: () => this.#markHeard(),
      up: () => void this.#catchUp(),
      down: (state) => this.#pause(state),
    });

    context.report({ offers: isBroker(context) ? OFFERS : [...OFFERS, 'open-approval'] });
    this.bus.connect();
  }

  /** Whether what the reducer holds can be acted on. */
  get isCurrent(): boolean {
    return this.#isCurrent;
  }

  /** Decodes a frame from the bus, or one that was built from a REST reply. */
  ingest(body: string, arrivedAt: number = this.context.now()): void {
    const decoded = decodeFrame(body, arrivedAt);

    if (decoded.kind === 'refused') this.context.refuse(decoded.reason);
    else if (decoded.kind !== 'ignored') this.context.emit(decoded, arrivedAt);
  }

  async refresh(): Promise<void> {
    await Promise.all(this.#polls.map((poll) => poll.run()));
  }

  close(): void {
    this.#generation += 1;
    this.#isCurrent = false;
    clearTimeout(this.#watcherWarningTimer);
    this.bus.close();
    this.rest.close();
    for (const poll of this.#polls) poll.stop();
  }

  #receive(body: string): void {
    this.ingest(body, this.#markHeard());
  }

  #markHeard(): number {
    this.#heardAt = this.context.now();
    this.context.heard();

    return this.#heardAt;
  }

  async #catchUp(): Promise<void> {
    const { context } = this;
    const generation = ++this.#generation;
    const from = this.#disconnectedSince;
    const to = this.#markHeard();

    this.#disconnectedSince = null;
    context.report({ state: 'live', catchingUp: true });
    this.approvals.retryListing();

    for (const poll of this.#polls) poll.start();

    const reloaded = this.refresh();
    const watch = await takeHandover(this);
    if (this.rest.closed) return;

    this.#warnIfWatcherRecent(watch?.since ?? null);

    if (from !== null) {
      const covered = watch?.isProven && watch.since <= from;

      context.gap({
        from,
        to,
        reason: covered
          ? 'The console was not listening. Decisions were recovered from the server’s watch; other events were not.'
          : 'The console was not listening, and the bus replays nothing.',
      });
    }

    await reloaded;
    if (generation !== this.#generation) return;

    this.#isCurrent = true;
    context.report({ catchingUp: false });
  }

  /** A request made just before the server began watching may be missing until it expires. */
  #warnIfWatcherRecent(watchingSince: number | null): void {
    const { config } = this.context;
    const settle = (): void => this.problems.blindSpot('young-watch', null);
    const warnForMs = (watchingSince ?? 0) + DEFAULT_TTL_MS - this.context.now();

    clearTimeout(this.#watcherWarningTimer);

    // The demo's bus is no older than its watch, and a held clock cannot tell the watch's age.
    if (warnForMs <= 0 || config.demo || config.now !== undefined) {
      settle();
      return;
    }

    this.problems.blindSpot('young-watch', RECENT_WATCHER);
    this.#watcherWarningTimer = setTimeout(settle, Math.min(warnForMs, DEFAULT_TTL_MS));
  }

  #pause(state: LinkState): void {
    this.#generation += 1;
    this.#isCurrent = false;
    this.#disconnectedSince ??= this.#heardAt;

    for (const poll of this.#polls) poll.stop();
    this.context.report({ state, catchingUp: false });
  }
}

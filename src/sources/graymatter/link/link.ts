import type { LinkState, Offer } from '../../../model/link.ts';
import { decodeFrame } from '../decode/frame.ts';
import { DEFAULT_TTL_MS } from '../decode/request.ts';
import { ServerApprovals } from './approvals.ts';
import { Bus } from './bus.ts';
import { Findings } from './findings.ts';
import { takeHandover } from './handover.ts';
import { Poll } from './poll.ts';
import { type Backend, pollDirectory, pollGraph, pollRegistry } from './registry.ts';
import { Rest } from './rest.ts';
import { type BusUplink, isBroker } from './uplink.ts';

/** The pace of agents' own heartbeats. */
const FLEET_POLL_MS = 30_000;

/** Nothing announces an approval, and someone is waiting on it. */
const APPROVAL_POLL_MS = 3_000;

const OFFERS: Offer[] = ['sign-in', 'roll-call', 'follow-workflow'];

const YOUNG_WATCH =
  'The server began keeping watch under five minutes ago. A request from before then may be missing.';

/** Everything that comes in: the bus, and the reloading that must follow each break in it. */
export class BusLink implements Backend {
  readonly uplink: BusUplink;
  readonly rest: Rest;
  readonly findings: Findings;
  readonly bus: Bus;
  readonly approvals: ServerApprovals;
  readonly directory = new Poll(FLEET_POLL_MS, () => pollDirectory(this));

  readonly #polls: Poll[];
  /** When we last knew that we could hear the bus. Null before the first time. */
  #heardAt: number | null;
  #deafSince: number | null;
  /** Counts the times that the bus came up or went down, so that a late reload can tell. */
  #era = 0;
  #isCurrent = false;
  #watchMatures: ReturnType<typeof setTimeout> | undefined;

  constructor(uplink: BusUplink) {
    this.uplink = uplink;
    this.rest = new Rest(uplink, uplink.credential);
    this.findings = new Findings(uplink);
    this.approvals = new ServerApprovals(this);
    this.#heardAt = uplink.restoredUntil;
    this.#deafSince = uplink.restoredUntil;

    this.#polls = isBroker(uplink)
      ? []
      : [
          this.directory,
          new Poll(FLEET_POLL_MS, () => pollRegistry(this)),
          new Poll(FLEET_POLL_MS, () => pollGraph(this)),
          new Poll(APPROVAL_POLL_MS, () => this.approvals.poll()),
        ];

    this.bus = new Bus(uplink, this.findings, {
      message: (body) => this.#receive(body),
      heartbeat: () => this.#hear(),
      up: () => void this.#catchUp(),
      down: (state) => this.#pause(state),
    });

    uplink.report({ offers: isBroker(uplink) ? OFFERS : [...OFFERS, 'open-approval'] });
    this.bus.dial();
  }

  /** Whether what the reducer holds can be acted on. */
  get isCurrent(): boolean {
    return this.#isCurrent;
  }

  /** Takes in a frame from the bus, or one that stands for something that we learned otherwise. */
  takeIn(body: string, arrivedAt: number = this.uplink.now()): void {
    const decoded = decodeFrame(body, arrivedAt);

    if (decoded.kind === 'refused') this.uplink.refuse(decoded.reason);
    else if (decoded.kind !== 'ignored') this.uplink.emit(decoded, arrivedAt);
  }

  async refresh(): Promise<void> {
    await Promise.all(this.#polls.map((poll) => poll.run()));
  }

  close(): void {
    this.#era += 1;
    this.#isCurrent = false;
    clearTimeout(this.#watchMatures);
    this.bus.close();
    this.rest.close();
    for (const poll of this.#polls) poll.stop();
  }

  #receive(body: string): void {
    this.takeIn(body, this.#hear());
  }

  #hear(): number {
    this.#heardAt = this.uplink.now();
    this.uplink.heard();

    return this.#heardAt;
  }

  async #catchUp(): Promise<void> {
    const { uplink } = this;
    const era = ++this.#era;
    const from = this.#deafSince;
    const to = this.#hear();

    this.#deafSince = null;
    uplink.report({ state: 'live', catchingUp: true });
    this.approvals.forgetLimits();

    const reloads = this.#polls.map((poll) => poll.start());
    const watch = await takeHandover(this);
    if (this.rest.closed) return;

    this.#doubtYoungWatch(watch?.since ?? null);

    if (from !== null) {
      const covered = watch?.isProven && watch.since <= from;

      uplink.gap({
        from,
        to,
        reason: covered
          ? 'The console was not listening. Decisions were recovered from the server’s watch; other events were not.'
          : 'The console was not listening, and the bus replays nothing.',
      });
    }

    await Promise.all(reloads);
    if (era !== this.#era) return;

    this.#isCurrent = true;
    uplink.report({ catchingUp: false });
  }

  /** A request from just before the watch began may still be waiting, until its time is up. */
  #doubtYoungWatch(watchingSince: number | null): void {
    const { config } = this.uplink;
    const settle = (): void => this.findings.blindSpot('young-watch', null);
    const doubtMs = (watchingSince ?? 0) + DEFAULT_TTL_MS - this.uplink.now();

    clearTimeout(this.#watchMatures);

    // The demo's bus is no older than its watch, and a held clock cannot tell the watch's age.
    if (doubtMs <= 0 || config.demo || config.now !== undefined) {
      settle();
      return;
    }

    this.findings.blindSpot('young-watch', YOUNG_WATCH);
    this.#watchMatures = setTimeout(settle, Math.min(doubtMs, DEFAULT_TTL_MS));
  }

  #pause(state: LinkState): void {
    this.#era += 1;
    this.#isCurrent = false;
    this.#deafSince ??= this.#heardAt;

    for (const poll of this.#polls) poll.stop();
    this.uplink.report({ state, catchingUp: false });
  }
}

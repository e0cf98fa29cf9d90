import type { LinkState, Offer } from '../../../model/link.ts';
import { Poller } from '../../kit/poller.ts';
import type { BusConfig } from '../config.ts';
import { ServerApprovals } from './approvals.ts';
import { type BusContext, settingsOf } from './context.ts';
import { directTransport, takeReading } from './directTransport.ts';
import { readBody } from './frames.ts';
import { LogTransport } from './logTransport.ts';
import { LinkProblems } from './problems.ts';
import { pollDirectory, pollGraph, pollRegistry, type RestDeps } from './registry.ts';
import { Rest } from './rest.ts';
import type { BusTransport, TransportListener } from './transport.ts';

/** The pace of agents' own heartbeats. */
const FLEET_POLL_MS = 30_000;

/** However many agents register at once. */
const DIRECTORY_PAUSE_MS = 500;

/** Short, because no event announces an approval and someone is waiting on it. */
const APPROVAL_POLL_MS = 3_000;

const OFFERS: Record<BusConfig['profile'], Offer[]> = {
  valkyrai: ['sign-in', 'roll-call', 'follow-workflow', 'open-approval'],
  broker: ['sign-in', 'roll-call', 'follow-workflow'],
  'built-in': ['roll-call'],
};

/** Receives from the bus and the REST routes, and reloads after each reconnect. */
export class BusLink implements RestDeps {
  readonly context: BusContext;
  readonly rest: Rest;
  readonly problems: LinkProblems;
  readonly bus: BusTransport;
  readonly approvals: ServerApprovals;
  readonly directory = new Poller(FLEET_POLL_MS, () => pollDirectory(this), DIRECTORY_PAUSE_MS);

  readonly #polls: Poller[];
  /** Counts the times that the bus came up or went down, so that a stale reload is ignored. */
  #generation = 0;
  #isCurrent = false;

  constructor(context: BusContext) {
    this.context = context;
    this.rest = new Rest(context, context.credential);
    this.problems = new LinkProblems(context);
    this.approvals = new ServerApprovals(this);

    const { profile, log } = settingsOf(context);

    this.#polls = {
      broker: [],
      'built-in': [this.directory],
      valkyrai: [
        this.directory,
        new Poller(FLEET_POLL_MS, () => pollRegistry(this)),
        new Poller(FLEET_POLL_MS, () => pollGraph(this)),
        new Poller(APPROVAL_POLL_MS, () => this.approvals.poll()),
      ],
    }[profile];

    const listener: TransportListener = {
      up: () => void this.#catchUp(),
      down: (state) => this.#pause(state),

      // Its record is as new as it is, and without that it would read Needs Agent.
      registered: () => {
        if (profile === 'built-in' && this.bus.isUp) void this.directory.run();
      },
    };

    this.bus =
      log === undefined
        ? directTransport(context, this.problems, listener)
        : new LogTransport(context, log, this.problems, listener);

    context.report({ offers: log ? [...OFFERS[profile], 'older-events'] : OFFERS[profile] });
    this.bus.connect();
  }

  /** Whether what the reducer holds can be acted on. */
  get isCurrent(): boolean {
    return this.#isCurrent;
  }

  /** Decodes a frame from the bus, or one that was built from a REST reply. */
  ingest(body: string, arrivedAt: number = this.context.now()): void {
    takeReading(this.context, readBody(body, arrivedAt), arrivedAt);
  }

  async refresh(): Promise<void> {
    await Promise.all(this.#polls.map((poll) => poll.run()));
  }

  close(): void {
    this.#generation += 1;
    this.#isCurrent = false;
    this.bus.close();
    this.rest.close();
    for (const poll of this.#polls) poll.stop();
  }

  async #catchUp(): Promise<void> {
    const { context } = this;
    const generation = ++this.#generation;

    context.report({ state: 'live', catchingUp: true });
    this.approvals.retryListing();

    for (const poll of this.#polls) poll.start();

    await this.refresh();
    if (generation !== this.#generation) return;

    this.#isCurrent = true;
    context.report({ catchingUp: false });
  }

  #pause(state: LinkState): void {
    this.#generation += 1;
    this.#isCurrent = false;

    for (const poll of this.#polls) poll.stop();
    this.context.report({ state, catchingUp: false });
  }
}

import { CONNECTING, type LinkState, type LinkStatus } from '../../../src/model/link.ts';
import type { Credential } from '../../../src/model/source.ts';
import { type Frame, type FrameError, type Header, headerOf } from '../../../src/protocol/stomp.ts';
import type { StompClient } from '../../../src/protocol/stompClient.ts';
import { Bus } from '../../../src/sources/graymatter/link/bus.ts';
import { readFrame } from '../../../src/sources/graymatter/link/frames.ts';
import { LinkProblems } from '../../../src/sources/graymatter/link/problems.ts';
import { isRabbitMq } from '../../../src/sources/graymatter/link/session.ts';
import { FIXED_TOPICS } from '../../../src/sources/graymatter/link/subscriptions.ts';
import { ApiError } from '../../apiError.ts';
import { eventIn } from '../log/entry.ts';
import { REQUEST_TOPIC } from '../log/insert.ts';
import type { EventLog } from '../log/log.ts';
import { Backlog, queueHeaders } from './durableQueue.ts';
import { sessionDeps, type Upstream } from './socket.ts';

export interface IntakeDeps {
  upstream: Upstream;
  credential: Credential | null;
  log: EventLog;
  now(): number;
  changed(): void;
}

/** A time of listening without a break. */
export interface ListeningPeriod {
  /** When we began to subscribe, and when that was confirmed. */
  begunAt: number;
  since: number;
  heardAt: number;
  /** The broker keeps what is published while we are away. */
  isDurable: boolean;
  /** It kept as much as it could, and may have dropped more. */
  overflowed: boolean;
}

/** Subscribes to an outside bus under the server's own sign-in, and stores all that comes. */
export class Intake {
  readonly status: LinkStatus = { ...CONNECTING };
  /** Set while every topic is subscribed and any backlog has been stored. */
  period: ListeningPeriod | undefined;
  /** False before `start`, after `stop`, and once something could not be stored. */
  isStarted = false;
  readonly #deps: IntakeDeps;
  readonly #problems: LinkProblems;
  readonly #bus: Bus;
  #begunAt = 0;
  #backlog: Backlog | undefined;
  /** Why RabbitMQ would not give us a durable queue. The next connection goes without. */
  #queueRefusal: string | undefined;
  /** The connection without a queue was refused too, so the queue may not have been the cause. */
  #wasTopicRefused = false;

  constructor(deps: IntakeDeps) {
    this.#deps = deps;
    this.#problems = new LinkProblems({ report: (change) => this.#report(change) });

    this.#bus = new Bus(sessionDeps(deps.upstream, deps.credential), this.#problems, {
      urls: [deps.upstream.stomp.address],
      topics: FIXED_TOPICS,
      subscribeHeaders: (connected) => this.#subscribeHeaders(connected),
      explains: (said) => this.#isQueueRefusal(said),
      message: (frame, session) => void this.#store(frame, session),
      heard: () => {
        if (this.period) this.period.heardAt = deps.now();
      },
      up: () => void this.#catchUp(),
      down: (state) => this.#pause(state),
    });
  }

  start(): void {
    this.isStarted = true;
    this.#bus.connect();
  }

  /** Tries now, if the next try is some way off. */
  wake(): void {
    if (this.isStarted && this.#bus.isWaiting && this.status.state !== 'sign-in')
      this.#bus.connect();
  }

  stop(): void {
    this.isStarted = false;
    this.#bus.close();
    this.#endPeriod();
  }

  #subscribeHeaders(connected: Frame): Header[] {
    const isDurable = isRabbitMq(connected) && this.#queueRefusal === undefined;

    this.#begunAt = this.#deps.now();
    this.#backlog = isDurable ? new Backlog(this.#begunAt) : undefined;

    return isDurable ? queueHeaders(this.#deps.log.name) : [];
  }

  #isQueueRefusal(said: string): boolean {
    if (this.#backlog === undefined) {
      this.#wasTopicRefused = this.#queueRefusal !== undefined;
      return false;
    }

    this.#queueRefusal = said;
    return true;
  }

  async #catchUp(): Promise<void> {
    const { log, now } = this.#deps;
    const backlog = this.#backlog;
    const since = now();

    if (this.#wasTopicRefused) {
      this.#wasTopicRefused = false;
      this.#queueRefusal = undefined;
      return this.#bus.connect();
    }

    this.#problems.problem(
      'queue',
      this.#queueRefusal === undefined
        ? null
        : {
            cause: `RabbitMQ gave the server no durable queue, so events are lost while the server is down: ${this.#queueRefusal}`,
            remedy:
              'Let its account configure and read queues named stomp-subscription-*, and restart it.',
          },
    );
    this.#queueRefusal = undefined;

    await backlog?.end(() => !log.isIdle);
    if (backlog !== this.#backlog || !this.#bus.isUp) return;

    const overflowed = backlog?.wasFull ?? false;

    this.period = {
      begunAt: this.#begunAt,
      since,
      heardAt: now(),
      isDurable: Boolean(backlog),
      overflowed,
    };
    this.#problems.problem('storage', null);
    this.#report({ state: 'live', facts: this.#bus.facts });
  }

  async #store(frame: Frame | FrameError, session: StompClient): Promise<void> {
    const { log, now } = this.#deps;
    const { period } = this;
    const headers = 'error' in frame ? [] : frame.headers;
    const arrivedAt = now();
    const reading = readFrame(frame, arrivedAt);
    const sentAt = eventIn(reading)?.at;

    const backlog = this.#backlog?.isOver === false ? this.#backlog : undefined;
    backlog?.count('error' in frame ? 0 : frame.body.length, sentAt);

    const at = backlog ? Math.min(sentAt ?? arrivedAt, arrivedAt) : arrivedAt;
    const ackId = this.#backlog && headerOf({ headers }, 'ack');

    try {
      if (reading.input ?? reading.refused)
        await log.append([{ ...reading, topic: topicOf(headers), at }]);
    } catch (error) {
      if (error instanceof ApiError) return this.#giveUp(error.message, period, arrivedAt);

      // Leaving it unacknowledged would bring it back for ever.
      console.error(error);
      log.append([{ body: '', refused: 'not-stored', topic: '', at }]).catch(() => {});
    }

    if (ackId) session.send('ACK', [['id', ackId]]);
  }

  /** What was not acknowledged stays with a broker. On any other bus it becomes a gap. */
  #giveUp(cause: string, period: ListeningPeriod | undefined, lostAt: number): void {
    if (period) period.heardAt = Math.min(period.heardAt, lostAt);

    this.stop();
    this.#problems.problem('storage', {
      cause: `The server cannot store events. ${cause}`,
      remedy: 'Make room on the disk of its data folder, and check that it can be written to.',
    });
    this.#report({ state: 'down' });
  }

  #pause(state: LinkState): void {
    this.#endPeriod();
    this.#report({ state });
  }

  #endPeriod(): void {
    if (this.#backlog) this.#backlog.isOver = true;
    this.period = undefined;
  }

  #report(change: Partial<LinkStatus>): void {
    Object.assign(this.status, change);
    this.#deps.changed();
  }
}

/** One queue serves all the subscriptions, so `destination` is truer than `subscription`. */
function topicOf(headers: Header[]): string {
  const destination = headerOf({ headers }, 'destination');
  const subscription = headerOf({ headers }, 'subscription');

  return (
    FIXED_TOPICS.find((topic) => topic === destination) ??
    FIXED_TOPICS.find((topic) => encodeURIComponent(topic) === subscription) ??
    REQUEST_TOPIC
  );
}

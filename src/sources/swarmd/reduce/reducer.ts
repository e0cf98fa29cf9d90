import type { Board } from '../../../model/board.ts';
import type { Reducer } from '../../../model/source.ts';
import { fieldOf, type SessionEvent, timeOf } from '../../../sessions/event.ts';
import { BoundedMap } from '../../kit/boundedMap.ts';
import { type Ask, type Input, type InputOf, refOf } from '../inputs.ts';
import { activityOf } from '../rest/activity.ts';
import { askNamedBy } from './askEvents.ts';
import { Asks, MAX_CLOSED_ASKS } from './asks.ts';
import { RecentCalls } from './calls.ts';
import { MAX_CLOSED_NOTICES, Notices } from './notices.ts';
import { Projects } from './projects.ts';
import { Sessions } from './sessions.ts';
import { Tasks } from './tasks.ts';

/** A decision rests on its call, its rule, its request, its resolution and its result. */
const MAX_KEPT_EVENTS = 5 * (MAX_CLOSED_ASKS + MAX_CLOSED_NOTICES);

/**
 * Events come in the daemon's order, which the connection keeps across cuts. Polls may come before
 * or after the events that they reflect, with the same result.
 */
export class DaemonReducer implements Reducer<Input> {
  readonly projects = new Projects();
  readonly sessions: Sessions;
  readonly tasks: Tasks;
  readonly asks: Asks;

  /** The stream has been read up to this event. Null until it has been read at all. */
  cursor: number | null = null;
  /** Compared with the daemon's copy, to tell whether its database is still the same one. */
  lastEvent: SessionEvent | null = null;
  /** Part way through a replay, an old prompt looks open. Notices wait until it is over. */
  replaying = false;
  /** False in the server, which has no use for the projects' task lists. */
  showsTasks = true;

  readonly #board: Board;
  readonly #calls = new RecentCalls((event) => this.#keep(event));
  readonly #notices: Notices;
  readonly #keptEvents = new BoundedMap<string, true>(MAX_KEPT_EVENTS);

  constructor(board: Board) {
    this.#board = board;
    this.sessions = new Sessions(board, this.projects);
    this.tasks = new Tasks(board, this.projects);
    this.asks = new Asks(board, this.#calls);
    this.#notices = new Notices(board, this.#calls, this.sessions);
  }

  apply(input: Input, arrivedAt: number): boolean {
    switch (input.kind) {
      case 'event':
        return this.#applyEvent(input.event, arrivedAt);
      case 'start':
        this.cursor = Math.max(this.cursor ?? 0, input.after);
        break;
      case 'reset':
        this.#reset(arrivedAt);
        break;
      case 'poll':
        this.#applyPoll(input);
        break;
      case 'tasks':
        this.tasks.applyList(input);
        break;
      case 'session':
        this.sessions.resume(input);
        break;
      case 'listed':
        this.asks.applyListed(input.ask, arrivedAt);
        break;
      case 'unlisted':
        this.asks.applyUnlisted(input, arrivedAt);
        break;
      case 'restored':
        this.asks.applyRestored();
        break;
      case 'answer':
        this.asks.applyAnswer(input, arrivedAt);
        break;
      case 'answer-step':
        this.asks.applyAnswerStep(input);
        break;
    }

    return true;
  }

  publish(now: number): void {
    this.sessions.publish(now);
    this.tasks.publish(now);
    this.asks.publish(this.cursor ?? 0, now);
    if (!this.replaying) this.#notices.publish(now);
  }

  mustKeep(input: Input): boolean {
    switch (input.kind) {
      case 'event':
        return this.#keptEvents.get(identityOf(input.event)) === true;
      // Polled lists need not be kept: the next poll restores whatever the journal has lost.
      case 'poll':
      case 'tasks':
      case 'restored':
        return false;
      default:
        return true;
    }
  }

  bookmark(): Input[] {
    return this.cursor === null ? [] : [{ kind: 'start', after: this.cursor }];
  }

  /** Who is asking and from where, as now known. */
  originOf(sessionId: string | null, projectId: string | null): Ask['origin'] {
    const session = sessionId === null ? undefined : this.sessions.row(sessionId, 0);

    return {
      name: sessionId === null ? 'An agent' : this.sessions.party(sessionId).name,
      parents: sessionId === null ? [] : this.sessions.parentsOf(sessionId),
      projectId,
      project: this.projects.nameOf(projectId),
      branch: session?.branch ?? null,
      folder: session?.folder ?? null,
    };
  }

  #applyEvent(event: SessionEvent, arrivedAt: number): boolean {
    if (event.seq <= (this.cursor ?? 0)) return false;

    const at = timeOf(event, arrivedAt);
    this.cursor = event.seq;
    this.lastEvent = event;

    this.sessions.applyEvent(event, at);
    this.#calls.applyEvent(event);

    const activity = activityOf(event, at, this.projects, this.sessions);
    this.#board.activity.add(activity);
    this.tasks.applyEvent(event, at, activity.actor);

    const origin = (): Ask['origin'] => this.originOf(event.sessionId, event.projectId);
    const hasCard = (): boolean => this.#hasCard(event);
    const ofAsk = this.asks.applyEvent(event, at, arrivedAt, origin);
    const ofNotice = this.#notices.applyEvent(event, at, arrivedAt, { origin, hasCard });

    // Without its start, a run would come back from the journal as a terminal with a prompt open.
    if (ofAsk || ofNotice || fieldOf(event, 'kind') === 'spawned') this.#keep(event);

    return true;
  }

  #keep(event: SessionEvent): void {
    this.#keptEvents.set(identityOf(event), true);
  }

  #hasCard(event: SessionEvent): boolean {
    const name = askNamedBy(event);
    if (name) return Boolean(this.asks.get(refOf(name))?.listed);

    return this.asks
      .open()
      .some(({ listed }) => listed?.via === 'interactive' && listed.sessionId === event.sessionId);
  }

  #applyPoll({ seq, projects, sessions, claims, endedRuns = [] }: InputOf<'poll'>): void {
    for (const sessionId of endedRuns) this.tasks.endRun(sessionId);
    for (const project of projects) this.projects.put(project);
    for (const claim of claims) this.tasks.applyClaim(claim);
    for (const session of sessions) this.sessions.applyListed(session, seq);

    if (projects.length > 0) {
      this.sessions.touchAll();
      this.tasks.touchAll();
    }

    for (const { id } of sessions) this.#notices.touchSession(id);
  }

  #reset(at: number): void {
    this.cursor = null;
    this.lastEvent = null;

    this.projects.clear();
    this.sessions.clear();
    this.tasks.clear();
    this.#calls.clear();
    this.asks.reset(at);
    this.#notices.reset();
  }
}

function identityOf(event: SessionEvent): string {
  return `${event.seq}@${event.ts}`;
}

import { type Agent, withBeat } from '../../model/agent.ts';
import type { Board } from '../../model/board.ts';
import { keyOf } from '../../model/item.ts';
import { type Projected, Projection } from '../../model/projection.ts';
import type { Session } from '../../model/session.ts';
import { agentRow } from '../../sessions/agentRow.ts';
import { type SessionEvent, textOf } from '../../sessions/event.ts';
import { sessionEventOf } from '../../sessions/hookEvent.ts';
import { progressAfter, stateAt } from '../../sessions/progress.ts';
import { BoundedMap } from '../kit/boundedMap.ts';
import { hookActivityOf, untitled } from './activity.ts';
import type { BusEvent, CarriedSession } from './input.ts';

const MAX_SESSIONS = 20_000;

type Details = CarriedSession['details'];

interface SessionRecord extends Omit<CarriedSession, 'kind' | 'id'> {
  pulse: number[];
}

/** The sessions of Claude Code and Codex whose hooks send to the server. */
export class HookedSessions {
  readonly #board: Board;
  readonly #records: BoundedMap<string, SessionRecord>;
  readonly #sessions: Projection<Session>;
  readonly #agents: Projection<Agent>;
  /** Whether the daemon reports each one too. Its row knows more, and is then the only one. */
  readonly #isHidden = new Map<string, boolean>();
  #rowsOnBoard = 0;

  constructor(board: Board) {
    this.#board = board;
    this.#sessions = new Projection(board.sessions, (id, now) => this.#project(id, now));

    this.#agents = new Projection(board.agents, (id, now) => {
      const session = this.#project(id, now);
      const pulse = this.#records.get(id)?.pulse ?? [];

      return session && { ...session, row: agentRow(session.row, pulse) };
    });

    this.#records = new BoundedMap(MAX_SESSIONS, (id) => {
      this.#isHidden.delete(id);
      this.#touch(id);
      board.evicted('graymatter', 'sessions', 1);
    });
  }

  /** Returns false for an event that the session is already past. */
  apply(heard: BusEvent, owner: string, at: number): boolean {
    const event = sessionEventOf(heard, heard.seq ?? 0);
    const id = heard.source.key;
    const before = this.#records.get(id);
    const isPast = before !== undefined && event.seq <= before.progress.seq;
    const details = detailsAfter(before?.details, event);
    const title = textOf(event, 'title') ?? before?.title ?? untitled(event, id);

    this.#board.activity.add(hookActivityOf(heard, event, title));
    if (isPast) return false;

    this.#put(id, {
      title,
      owner,
      startedAt: before?.startedAt ?? at,
      details,
      progress: progressAfter(before?.progress ?? null, event, at),
      pulse: withBeat(before?.pulse ?? [], at),
    });

    return true;
  }

  /** A session as a recording starts with it, which leaves out what it last did. */
  carried(id: string): CarriedSession | undefined {
    const record = this.#records.get(id);
    if (record === undefined) return undefined;

    const { pulse: _, progress, ...others } = record;
    return { kind: 'session', id, ...others, progress: { ...progress, doing: null } };
  }

  resume({ kind: _, id, ...record }: CarriedSession): void {
    this.#put(id, { ...record, pulse: [] });
  }

  publish(now: number): void {
    if (this.#board.sessions.size !== this.#rowsOnBoard) this.#followDaemon();

    this.#sessions.publish(now);
    this.#agents.publish(now);
    this.#rowsOnBoard = this.#board.sessions.size;
  }

  #put(id: string, record: SessionRecord): void {
    this.#records.set(id, record);
    this.#isHidden.set(id, this.#isDaemons(id));
    this.#touch(id);
  }

  #followDaemon(): void {
    for (const [id, wasHidden] of this.#isHidden) {
      if (this.#isDaemons(id) === wasHidden) continue;

      this.#isHidden.set(id, !wasHidden);
      this.#touch(id);
    }
  }

  #isDaemons(id: string): boolean {
    return this.#board.sessions.get(keyOf('swarmd', id)) !== undefined;
  }

  #touch(id: string): void {
    this.#sessions.touch(id);
    this.#agents.touch(id);
  }

  #project(id: string, now: number): Projected<Session> | null {
    const record = this.#records.get(id);
    if (record === undefined || this.#isHidden.get(id)) return null;

    const { title, owner, startedAt, details, progress } = record;
    const { state, recheckAt } = stateAt(progress.state, progress.at, now);

    const row: Session = {
      ...details,
      key: keyOf('graymatter', id),
      id,
      source: 'graymatter',
      title,
      owner,
      state,
      projectId: details.project ?? '',
      isRun: false,
      takesMessages: false,
      folder: progress.folder,
      startedAt,
      lastSeenAt: progress.at,
      doing: progress.doing,
      toolCalls: progress.toolCalls,
      subagentsRunning: state === 'ended' ? 0 : progress.subagents,
      tokens: null,
      costUsd: null,
      stuck: null,
      revision: progress.seq,
    };

    return { row, recheckAt };
  }
}

/** Not every hook names the model, and a subagent may use another. */
function detailsAfter(before: Details | undefined, event: SessionEvent): Details {
  const model = textOf(event, 'agentId') === null ? textOf(event, 'model') : null;

  return {
    agent: textOf(event, 'agent'),
    machine: textOf(event, 'host'),
    project: textOf(event, 'project'),
    branch: textOf(event, 'branch'),
    model: model ?? before?.model ?? null,
  };
}

import { type Agent, withBeat } from '../../../model/agent.ts';
import type { Board } from '../../../model/board.ts';
import { keyOf, type Party } from '../../../model/item.ts';
import { type Projected, Projection } from '../../../model/projection.ts';
import type { Session } from '../../../model/session.ts';
import { agentRow } from '../../../sessions/agentRow.ts';
import { endsSession, fieldOf, type SessionEvent, textOf } from '../../../sessions/event.ts';
import { progressAfter } from '../../../sessions/progress.ts';
import { BoundedMap } from '../../kit/boundedMap.ts';
import type { InputOf } from '../inputs.ts';
import type { ListedSession } from '../rest/state.ts';
import type { Projects } from './projects.ts';
import { isRun, type SessionRecord, sessionRow, titleOf } from './sessionRows.ts';

/** The daemon lists 200. The rest are those that the stream, or an earlier list, told of. */
export const MAX_SESSIONS = 20_000;

/** Far deeper than real delegation. It also ends a loop of parents. */
const MAX_PARENTS = 16;

/** The daemon's own bookkeeping, which may name a session but is no sign of life in it. */
const BOOKKEEPING =
  /^(?:claim|resource|process|gate|handoff|incident|run|question|dispatch|worktree|pr)\./;

/** Joins the polled list of sessions with what the stream has said since. */
export class Sessions {
  readonly #records: BoundedMap<string, SessionRecord>;
  readonly #sessions: Projection<Session>;
  readonly #agents: Projection<Agent>;
  readonly #projects: Projects;

  constructor(board: Board, projects: Projects) {
    this.#projects = projects;
    this.#sessions = new Projection(board.sessions, (id, now) => this.#project(id, now));

    this.#agents = new Projection(board.agents, (id, now) => {
      const record = this.#records.get(id);
      const session = this.#project(id, now);
      if (!record || !session) return null;

      return { row: agentRow(session.row, record.pulse), recheckAt: session.recheckAt };
    });

    this.#records = new BoundedMap(MAX_SESSIONS, (id) => {
      this.#touch(id);
      board.evicted('swarmd', 'sessions', 1);
    });
  }

  listed(id: string): ListedSession | undefined {
    return this.#records.get(id)?.listed?.session;
  }

  row(id: string, now: number): Session | undefined {
    return this.#project(id, now)?.row;
  }

  isRun(id: string): boolean {
    const record = this.#records.get(id);
    return record !== undefined && isRun(record);
  }

  party(id: string): Party {
    const record = this.#records.get(id);
    const name = record ? titleOf(record, this.#projects) : `Session ${id.slice(0, 8)}`;

    return { name, agentKey: keyOf('swarmd', id) };
  }

  /** The sessions that delegated to this one, outermost first. */
  parentsOf(id: string): string[] {
    const parents: string[] = [];
    let parentId = this.listed(id)?.parentId;

    while (parentId && parents.length < MAX_PARENTS) {
      parents.unshift(this.party(parentId).name);
      parentId = this.listed(parentId)?.parentId;
    }

    return parents;
  }

  /** A session as a recording starts with it, which leaves out what it last did. */
  carried(id: string): InputOf<'session'> | undefined {
    const record = this.#records.get(id);
    if (record === undefined) return undefined;

    const { pulse: _, listed, heard, ...others } = record;

    return {
      kind: 'session',
      ...others,
      listed: listed && { ...listed, session: { ...listed.session, last: null } },
      heard: heard && { ...heard, doing: null },
    };
  }

  resume({ kind: _, ...record }: InputOf<'session'>): void {
    Object.assign(this.#open(record.id, record.projectId, record.firstSeenAt), record);
  }

  applyListed(session: ListedSession, seq: number): void {
    const record = this.#open(session.id, session.projectId, session.startedAt);
    record.listed = { session, seq };
  }

  applyEvent(event: SessionEvent, at: number): void {
    if (event.sessionId === null) return;
    if (BOOKKEEPING.test(event.type) && !endsSession(event)) return;

    const record = this.#open(event.sessionId, event.projectId, at);
    if (record.heard && event.seq <= record.heard.seq) return;

    record.heard = progressAfter(record.heard, event, at);
    record.pulse = withBeat(record.pulse, at);

    if (fieldOf(event, 'kind') === 'spawned') record.runTask = textOf(event, 'task') ?? '';
  }

  touchAll(): void {
    this.#sessions.touchAll();
    this.#agents.touchAll();
  }

  clear(): void {
    this.#records.clear();
    this.touchAll();
  }

  publish(now: number): void {
    this.#sessions.publish(now);
    this.#agents.publish(now);
  }

  #open(id: string, projectId: string, at: number): SessionRecord {
    const record = this.#records.get(id) ?? {
      id,
      projectId,
      firstSeenAt: at,
      runTask: null,
      listed: null,
      heard: null,
      pulse: [],
    };

    this.#records.set(id, record);
    this.#touch(id);

    return record;
  }

  #touch(id: string): void {
    this.#sessions.touch(id);
    this.#agents.touch(id);
  }

  #project(id: string, now: number): Projected<Session> | null {
    const record = this.#records.get(id);
    return record ? sessionRow(record, this.#projects, now) : null;
  }
}

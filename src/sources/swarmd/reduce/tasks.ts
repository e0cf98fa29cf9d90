import type { Board } from '../../../model/board.ts';
import type { Party } from '../../../model/item.ts';
import { Projection } from '../../../model/projection.ts';
import type { Task, TaskStatus } from '../../../model/task.ts';
import { endsSession, type SessionEvent, textOf } from '../../../sessions/event.ts';
import { isFailure, sentenceOf } from '../../../sessions/sentences.ts';
import { BoundedMap } from '../../kit/boundedMap.ts';
import type { InputOf } from '../inputs.ts';
import type { ListedTask, TaskClaim } from '../rest/state.ts';
import type { Projects } from './projects.ts';
import { type TaskHistory, taskId, taskRow } from './taskRows.ts';

/** Tasks whose events are remembered. Lists and claims are only as long as the daemon's own. */
const MAX_HISTORIES = 10_000;

/** A claim is renewed every few minutes for as long as it is worked on. */
export const MAX_STEPS = 50;

const STATUS_AFTER = new Map<string, TaskStatus>([
  ['claim.acquired', 'assigned'],
  ['claim.orphaned', 'blocked'],
  ['session.started', 'started'],
]);

/** The task that an event is about. Task names are unique only within a project. */
export function taskIdOf(event: SessionEvent): string | null {
  const task = textOf(event, 'task');
  return task === null ? null : taskId(event.projectId, task);
}

/** Joins each project's task list with the claims on its tasks and their events. */
export class Tasks {
  readonly #lists = new Map<string, Map<string, ListedTask>>();
  readonly #claims = new Map<string, TaskClaim>();
  readonly #histories: BoundedMap<string, TaskHistory>;
  /** The task of each run that has not been seen to end, by its session. */
  readonly #runs = new Map<string, string>();
  readonly #rows: Projection<Task>;

  constructor(board: Board, projects: Projects) {
    this.#histories = new BoundedMap(MAX_HISTORIES, (id) => {
      this.#rows.touch(id);
      board.evicted('swarmd', 'task timelines', 1);
    });

    this.#rows = new Projection(board.tasks, (id, now) => {
      const [projectId = '', ...rest] = id.split('/');
      const name = rest.join('/');

      return taskRow(now, {
        projectId,
        name,
        project: projects.nameOf(projectId),
        list: this.list(projectId),
        claim: this.#claims.get(id),
        history: this.#histories.get(id),
      });
    });
  }

  claim(projectId: string, task: string): TaskClaim | undefined {
    return this.#claims.get(taskId(projectId, task));
  }

  claims(): TaskClaim[] {
    return [...this.#claims.values()];
  }

  listedProjectIds(): string[] {
    return [...this.#lists.keys()];
  }

  list(projectId: string): ReadonlyMap<string, ListedTask> {
    return this.#lists.get(projectId) ?? new Map();
  }

  applyList({ projectId, changed, gone }: InputOf<'tasks'>): void {
    const list = this.#lists.get(projectId) ?? new Map<string, ListedTask>();
    this.#lists.set(projectId, list);

    for (const task of changed) list.set(task.id, task);
    for (const name of gone) list.delete(name);

    for (const name of [...changed.map((task) => task.id), ...gone]) {
      this.#rows.touch(taskId(projectId, name));
    }
  }

  applyClaim(claim: TaskClaim): void {
    const id = taskId(claim.projectId, claim.task);

    this.#claims.set(id, claim);
    this.#rows.touch(id);
  }

  applyEvent(event: SessionEvent, at: number, by: Party): void {
    const id = taskIdOf(event);
    if (id === null) return;

    const history = this.#histories.get(id) ?? { steps: [], omitted: 0, runSessionId: null };

    history.steps.push({
      id: String(event.seq),
      at,
      status: STATUS_AFTER.get(event.type) ?? null,
      label: sentenceOf(event),
      by,
      note: null,
      proof: [],
      failed: isFailure(event),
    });

    if (history.steps.length > MAX_STEPS) {
      history.steps.shift();
      history.omitted += 1;
    }

    if (event.type === 'session.started') history.runSessionId = event.sessionId;
    if (event.type === 'claim.acquired' || endsSession(event)) history.runSessionId = null;
    if (history.runSessionId !== null) this.#runs.set(history.runSessionId, id);

    this.#histories.set(id, history);
    this.#rows.touch(id);
  }

  runSessionIds(): string[] {
    return [...this.#runs.keys()];
  }

  endRun(sessionId: string): void {
    const id = this.#runs.get(sessionId);
    if (id === undefined) return;

    const history = this.#histories.get(id);
    if (history?.runSessionId === sessionId) history.runSessionId = null;

    this.#runs.delete(sessionId);
    this.#rows.touch(id);
  }

  touchAll(): void {
    this.#rows.touchAll();
  }

  clear(): void {
    this.#lists.clear();
    this.#claims.clear();
    this.#histories.clear();
    this.#runs.clear();
    this.touchAll();
  }

  publish(now: number): void {
    this.#rows.publish(now);
  }
}

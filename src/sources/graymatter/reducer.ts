import type { Agent } from '../../model/agent.ts';
import type { Board } from '../../model/board.ts';
import type { Config } from '../../model/config.ts';
import type { Decision } from '../../model/decision.ts';
import { keyOf } from '../../model/item.ts';
import { type Projected, Projection } from '../../model/projection.ts';
import type { Reducer } from '../../model/source.ts';
import type { Task } from '../../model/task.ts';
import { activityOf } from './activity.ts';
import { agentRow } from './agents/agentRow.ts';
import { Directory } from './agents/directory.ts';
import { Roster } from './agents/roster.ts';
import { clockFaultOf } from './clock.ts';
import { ApprovalIndex } from './decisions/approvalIndex.ts';
import type { OpenRequests, OwnRequests } from './decisions/pageRequests.ts';
import { bearsOnRequests } from './decisions/requestInput.ts';
import { HookedSessions } from './hookedSessions.ts';
import type { BusEvent, CommandInput, GraphInput, Input, LogPosition } from './input.ts';
import { sentenceOf } from './sentence.ts';
import { taskRow } from './tasks/taskRow.ts';
import type { Timeline } from './tasks/timeline.ts';
import { Timelines } from './tasks/timelines.ts';

/** Routes each input to the part that it concerns, and keeps the board in step with the parts. */
export class BusReducer implements Reducer<Input> {
  readonly roster: Roster;
  readonly directory: Directory;
  readonly timelines: Timelines;
  readonly approvals: ApprovalIndex;
  readonly requests: OwnRequests;
  readonly hooked: HookedSessions;
  position: LogPosition | undefined;

  readonly #config: Config;
  readonly #board: Board;
  readonly #agents: Projection<Agent>;
  readonly #tasks: Projection<Task>;
  readonly #decisions: Projection<Decision>;
  readonly #requests: Projection<Decision>;
  readonly #commands = new Map<string, CommandInput>();
  /** An open card shows what the fleet knows of its asker, so it follows changes there. */
  readonly #openDecisions = new Set<string>();
  readonly #openRequests = new Set<string>();
  #fleetChanged = false;
  #graph = '';
  #arrivals = 0;

  constructor(config: Config, board: Board, openRequests: OpenRequests) {
    this.#config = config;
    this.#board = board;
    this.hooked = new HookedSessions(board);
    this.#agents = new Projection(board.agents, (id, now) => agentRow(this, id, now));
    this.#tasks = new Projection(board.tasks, (id, now) => this.taskOf(id, now));
    this.#decisions = new Projection(board.decisions, (id, now) =>
      noteIfOpen(this.#openDecisions, id, this.approvals.decisionOf(id, now)),
    );
    this.#requests = new Projection(board.decisions, (id, now) =>
      noteIfOpen(this.#openRequests, id, this.requests.decisionOf(id, now)),
    );

    this.directory = new Directory(config.graymatter?.profile === 'broker' ? 'absent' : 'unread');

    this.roster = new Roster({
      touched: (key) => this.#agents.touch(key),
      identityChanged: () => {
        this.#fleetChanged = true;
      },
      evicted: (count) => board.evicted('graymatter', 'agents', count),
    });

    this.timelines = new Timelines({
      touched: (timeline) => this.#touch(timeline),
      removed: (timeline) => {
        this.#touch(timeline);
        this.#commands.delete(timeline.id);
      },
      needsPerson: ({ id }, now) => this.requests.needsPersonIn(id, now),
      evicted: (what, count) => board.evicted('graymatter', what, count),
    });

    const fleet = { roster: this.roster, directory: this.directory };
    this.approvals = new ApprovalIndex({ ...fleet, guardrails: config.guardrails });

    this.requests = openRequests(config, fleet, {
      touched: (id) => this.#requests.touch(id),
      evicted: (count) => board.evicted('graymatter', 'settled decisions', count),
    });
  }

  apply(input: Input, arrivedAt: number): boolean {
    switch (input.kind) {
      case 'event':
        return this.#applyEvent(input, arrivedAt);
      case 'roster':
        return input.agents.map((sighting) => this.roster.applySighting(sighting)).includes(true);
      case 'session':
        this.hooked.resume(input);
        return true;
      case 'graph':
        return this.#draw(input, arrivedAt);
      case 'directory':
        return this.#refile(this.directory.replace(input));
      case 'approval':
        return this.#reconsider(input.id, this.approvals.noteApproval(input, arrivedAt));
      case 'attempt':
        if (!input.event)
          return this.#reconsider(input.decision, this.approvals.noteAttempt(input));

        this.requests.take(input, arrivedAt);
        return true;
      case 'alarm-acknowledged':
        this.requests.take(input, arrivedAt);
        return true;
      case 'unreadable':
        if (input.seq !== undefined) return true;
        if (this.requests.ofEvent(input.id)) return false;

        this.requests.take(input, arrivedAt);
        return true;
      case 'guardrails':
        return this.requests.enforce(input.guardrails, arrivedAt);
      case 'position':
        if (this.#isAt(input)) return false;

        this.position = input;
        return true;
      case 'command':
        this.#commands.set(input.thread, input);
        this.timelines.merge(input.id, input.thread);
        this.#tasks.touch(input.thread);
        return true;
    }
  }

  publish(now: number): void {
    const dropped = this.approvals.trimApprovals();
    if (dropped.length > 0) this.#board.evicted('graymatter', 'settled decisions', dropped.length);

    for (const id of dropped) this.#decisions.touch(id);
    for (const id of this.#fleetChanged ? this.#openDecisions : []) this.#decisions.touch(id);
    for (const id of this.#fleetChanged ? this.#openRequests : []) this.#requests.touch(id);
    this.#fleetChanged = false;

    this.requests.catchUp();
    this.hooked.publish(now);
    this.#agents.publish(now);
    this.#tasks.publish(now);
    this.#decisions.publish(now);
    this.#requests.publish(now);
  }

  mustKeep(input: Input): boolean {
    switch (input.kind) {
      case 'event':
      case 'unreadable':
      case 'alarm-acknowledged':
        return this.requests.restsOn(input);
      case 'approval':
        return this.approvals.holds(input.id);
      case 'attempt':
        return input.event ? this.requests.restsOn(input) : this.approvals.holds(input.decision);
      // These are journalled only when they change, so a replay could not recover a dropped one.
      case 'guardrails':
        return true;
      case 'position':
        return this.#isAt(input);
      case 'directory':
        return this.directory.isSameAs(input);
      case 'graph':
        return JSON.stringify([input.nodes, input.edges]) === this.#graph;
      default:
        return false;
    }
  }

  bookmark(): Input[] {
    return this.position ? [this.position] : [];
  }

  taskOf(id: string, now: number): Projected<Task> | null {
    const timeline = this.timelines.get(id);
    if (timeline === undefined) return null;

    timeline.settleDenials((eventId) => this.requests.isRulingDenial(eventId));
    return taskRow(timeline, { roster: this.roster, sentHere: this.#commands.has(id), now });
  }

  /** The command that this console sent on a timeline. */
  commandIn(timelineId: string): CommandInput | undefined {
    return this.#commands.get(timelineId);
  }

  /** The newest attempt at each command from this console that has not ended. */
  unfinishedCommands(): CommandInput[] {
    return [...this.#commands.values()].filter(
      ({ thread }) => this.timelines.get(thread)?.isFinished === false,
    );
  }

  #applyEvent(event: BusEvent, arrivedAt: number): boolean {
    const isClockHeld = this.#config.now !== undefined;
    const at = isClockHeld ? event.at : arrivedAt;
    if (event.hooked) return this.hooked.apply(event, event.hooked.owner ?? event.hooked.token, at);

    const timing = { at, order: isClockHeld ? 0 : ++this.#arrivals };

    const timelineId = this.timelines.add(event, timing);
    if (timelineId === undefined) return false;

    const sentence = sentenceOf(event);
    const clockFault = clockFaultOf(event, at);

    this.roster.applyEvent(event, { ...timing, sentence, timelineId, clockFault });
    if (bearsOnRequests(event)) this.requests.take(event, arrivedAt);

    const actor = this.roster.partyOf(event.source);
    const { guardrails } = this.#config;
    this.#board.activity.add(activityOf(event, { timelineId, actor, sentence, guardrails }));

    return true;
  }

  #isAt({ log, seq }: LogPosition): boolean {
    return log === this.position?.log && seq === this.position.seq;
  }

  #touch({ id, isTask, steps }: Timeline): void {
    if (isTask) this.#tasks.touch(id);

    // Someone else may end a task that an agent is blocked on.
    for (const { status, source } of steps) {
      if (status === 'blocked') this.#agents.touch(this.roster.rowKeyOf(source.key));
    }
  }

  #reconsider(id: string, changed: boolean): boolean {
    if (changed) this.#decisions.touch(id);
    return changed;
  }

  #refile(changed: boolean): boolean {
    if (changed) {
      this.#agents.touchAll();
      this.#fleetChanged = true;
    }

    return changed;
  }

  #draw({ nodes, edges }: GraphInput, at: number): boolean {
    const graph = JSON.stringify([nodes, edges]);
    if (graph === this.#graph) return false;

    this.#graph = graph;

    const id = 'swarm-graph';
    const key = keyOf('graymatter', id);
    this.#board.topologies.put({ key, id, source: 'graymatter', at, nodes, edges });

    return true;
  }
}

function noteIfOpen(
  open: Set<string>,
  id: string,
  projected: Projected<Decision> | null,
): Projected<Decision> | null {
  if (projected?.row.open) open.add(id);
  else open.delete(id);

  return projected;
}

import type { Agent } from '../../model/agent.ts';
import type { Board } from '../../model/board.ts';
import type { Config } from '../../model/config.ts';
import { type Decision, hasAlarm } from '../../model/decision.ts';
import { keyOf } from '../../model/item.ts';
import { type Projected, Projection } from '../../model/projection.ts';
import type { Reducer } from '../../model/source.ts';
import type { Task } from '../../model/task.ts';
import { activityOf } from './activity.ts';
import { agentRow } from './agents/agentRow.ts';
import { Directory } from './agents/directory.ts';
import { Roster } from './agents/roster.ts';
import { DecisionIndex } from './decisions/decisionIndex.ts';
import type { BusEvent, CommandInput, GraphInput, Input } from './input.ts';
import { sentenceOf } from './sentence.ts';
import { taskRow } from './tasks/taskRow.ts';
import type { Timeline } from './tasks/timeline.ts';
import { Timelines } from './tasks/timelines.ts';

/** Routes each input to the part that it concerns, and keeps the board in step with the parts. */
export class BusReducer implements Reducer<Input> {
  readonly roster: Roster;
  readonly directory: Directory;
  readonly timelines: Timelines;
  readonly decisions: DecisionIndex;

  readonly #config: Config;
  readonly #board: Board;
  readonly #agents: Projection<Agent>;
  readonly #tasks: Projection<Task>;
  readonly #decisions: Projection<Decision>;
  readonly #commands = new Map<string, CommandInput>();
  /** An open card shows what the fleet knows of its asker, so it follows changes there. */
  readonly #openDecisions = new Set<string>();
  #fleetChanged = false;
  #graph = '';

  constructor(config: Config, board: Board) {
    this.#config = config;
    this.#board = board;
    this.#agents = new Projection(board.agents, (id, now) => agentRow(this, id, now));
    this.#tasks = new Projection(board.tasks, (id, now) => this.taskOf(id, now));
    this.#decisions = new Projection(board.decisions, (id, now) => this.#decisionOf(id, now));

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
        this.decisions.forget(timeline.id);
      },
      needsPerson: ({ id }, now) => {
        const decision = this.decisions.decisionOf(id, now)?.row;
        return decision !== undefined && (decision.open || hasAlarm(decision));
      },
      evicted: (what, count) => board.evicted('graymatter', what, count),
    });

    const { roster, directory, timelines } = this;
    this.decisions = new DecisionIndex(timelines, {
      roster,
      directory,
      guardrails: config.guardrails,
    });
  }

  apply(input: Input, arrivedAt: number): boolean {
    switch (input.kind) {
      case 'event':
        return this.#applyEvent(input, arrivedAt);
      case 'roster':
        return input.agents.map((sighting) => this.roster.applySighting(sighting)).includes(true);
      case 'graph':
        return this.#draw(input, arrivedAt);
      case 'directory':
        return this.#refile(this.directory.replace(input));
      case 'approval':
        return this.#reconsider(input.id, this.decisions.noteApproval(input, arrivedAt));
      case 'attempt':
        return this.#reconsider(input.decision, this.decisions.noteAttempt(input));
      case 'alarm-acknowledged':
        return this.#reconsider(
          input.decision,
          this.decisions.acknowledge(input.decision, input.alarm),
        );
      case 'unreadable':
        return false;
      case 'command':
        this.#commands.set(input.thread, input);
        this.timelines.merge(input.id, input.thread);
        this.#tasks.touch(input.thread);
        return true;
    }
  }

  publish(now: number): void {
    const dropped = this.decisions.trimApprovals();
    if (dropped.length > 0) this.#board.evicted('graymatter', 'settled decisions', dropped.length);

    for (const id of dropped) this.#decisions.touch(id);
    for (const id of this.#fleetChanged ? this.#openDecisions : []) this.#decisions.touch(id);
    this.#fleetChanged = false;

    this.#agents.publish(now);
    this.#tasks.publish(now);
    this.#decisions.publish(now);
  }

  mustKeep(input: Input): boolean {
    switch (input.kind) {
      case 'event': {
        const timeline = this.timelines.get(this.timelines.timelineIdOf(input));

        // An answer may come ahead of its request, and losing it would reopen that request.
        const matters = timeline?.holdsDecision || input.answer !== undefined;
        return matters && timeline?.has(input.id) === true;
      }
      case 'approval':
        return this.decisions.holds(input.id);
      case 'attempt':
      case 'alarm-acknowledged':
        return this.decisions.holds(input.decision);
      // These are journalled only when they change, so a replay could not recover a dropped one.
      case 'directory':
        return this.directory.isSameAs(input);
      case 'graph':
        return JSON.stringify([input.nodes, input.edges]) === this.#graph;
      default:
        return false;
    }
  }

  taskOf(id: string, now: number): Projected<Task> | null {
    const timeline = this.timelines.get(id);
    if (timeline === undefined) return null;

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
    const timelineId = this.timelines.add(event, arrivedAt);
    if (timelineId === undefined) return false;

    const sentence = sentenceOf(event);
    this.roster.applyEvent(event, sentence, timelineId);

    const actor = this.roster.partyOf(event.source);
    const { guardrails } = this.#config;
    this.#board.activity.add(activityOf(event, { timelineId, actor, sentence, guardrails }));

    return true;
  }

  #touch({ id, isTask, holdsDecision }: Timeline): void {
    if (isTask) this.#tasks.touch(id);
    if (holdsDecision) this.#decisions.touch(id);
  }

  #decisionOf(id: string, now: number): Projected<Decision> | null {
    const projected = this.decisions.decisionOf(id, now);

    if (projected?.row.open) this.#openDecisions.add(id);
    else this.#openDecisions.delete(id);

    return projected;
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

import { isFinished } from '../../../model/task.ts';
import { isAgent } from '../agents/agentState.ts';
import {
  compareSteps,
  concernsPerson,
  isApproval,
  isDenial,
  opensTask,
  type Step,
  shareWith,
} from './step.ts';

/** A timeline shows this many of its newest steps. A chatty command sends thousands. */
export const MAX_STEPS = 30;

/** Of each kind of evidence about a decision, this many are kept from each end of the timeline. */
const MAX_EVIDENCE = 25;

const EVIDENCE: ((step: Step) => boolean)[] = [
  concernsPerson,
  isApproval,
  isDenial,
  (step) => step.status !== null && step.type !== 'task.progress',
];

/** The steps that a task's row rests on. Each is the first or last of its kind. */
export type Landmarks = Record<
  | 'opening'
  | 'current'
  | 'request'
  | 'assignment'
  | 'report'
  | 'title'
  | 'parent'
  | 'details'
  | 'project',
  Step | undefined
>;

/** The events of one correlation id, oldest first. */
export class Timeline {
  readonly id: string;
  steps: Step[] = [];
  /** How many steps were dropped. */
  dropped = 0;
  requests = 0;
  isTask = false;
  isFinished = false;
  holdsDecision = false;
  #shortenAt = MAX_STEPS * 2;

  constructor(id: string) {
    this.id = id;
  }

  get updatedAt(): number {
    return this.steps.at(-1)?.at ?? 0;
  }

  has(id: string): boolean {
    return this.steps.some((step) => step.id === id);
  }

  add(step: Step): void {
    const position = this.steps.findLastIndex((other) => compareSteps(other, step) < 0) + 1;
    const neighbour = this.steps[position - 1];

    if (neighbour !== undefined) shareWith(step, neighbour);
    this.steps.splice(position, 0, step);

    if (step.request !== undefined) this.requests += 1;
    this.isTask ||= opensTask(step);
    this.isFinished ||= step.status !== null && isFinished(step.status);
    this.holdsDecision ||= concernsPerson(step);

    if (this.steps.length >= this.#shortenAt) this.shorten(MAX_STEPS);
  }

  /** Drops all but the `newest` steps and those that a task or a decision depends on. */
  shorten(newest: number): void {
    const { steps } = this;
    const kept = new Set(Object.values(landmarksOf(steps)));

    for (const isOfKind of this.holdsDecision ? EVIDENCE : []) {
      const evidence = steps.filter(isOfKind);
      const ends = [...evidence.slice(0, MAX_EVIDENCE), ...evidence.slice(-MAX_EVIDENCE)];
      for (const step of ends) kept.add(step);
    }

    this.steps = steps.filter((step, index) => index >= steps.length - newest || kept.has(step));
    this.dropped += steps.length - this.steps.length;
    this.#shortenAt = Math.max(this.steps.length, MAX_STEPS) + MAX_STEPS;
  }
}

export function landmarksOf(steps: Step[]): Landmarks {
  const ending = steps.findLast(({ status }) => status !== null && isFinished(status));

  return {
    opening: steps.find(opensTask),
    current: ending ?? steps.findLast(({ status }) => status !== null),
    request: steps.findLast(({ request }) => request !== undefined),
    assignment: steps.findLast(
      ({ status, type, target }) =>
        target !== undefined && (status === 'ready' || type === 'task.assigned'),
    ),
    report: steps.findLast(
      ({ status, source }) => status !== null && status !== 'ready' && isAgent(source),
    ),
    title: steps.findLast(givesTitle),
    parent: steps.findLast(({ task }) => task?.parentThread !== undefined),
    details: steps.findLast(({ task }) => (task?.workflowId ?? task?.issue) !== undefined),
    project: steps.findLast(({ project }) => project !== undefined),
  };
}

export function givesTitle({ status, task }: Step): boolean {
  return status !== null && task?.title !== undefined;
}

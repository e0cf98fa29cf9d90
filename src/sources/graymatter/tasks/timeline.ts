import { isSameActor } from '../../../decisions/actor.ts';
import { isFinished } from '../../../model/task.ts';
import { isAgent } from '../agents/agentState.ts';
import { compareSteps, hasFlag, isDenial, opensTask, type Step, shareWith } from './step.ts';

/** A timeline shows this many of its newest steps. A chatty command sends thousands. */
export const MAX_STEPS = 30;

/** The steps that a task's row rests on. Each is the first or last of its kind. */
export type Landmarks = Record<
  | 'opening'
  | 'current'
  | 'request'
  | 'denial'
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
  /** What its first request asked, and whether a later one asked something else. */
  #asked: string | undefined;
  #hasOtherRequests = false;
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
    this.#placeBeforeReplies(step);

    const position = this.steps.findLastIndex((other) => compareSteps(other, step) < 0) + 1;
    const neighbour = this.steps[position - 1];

    if (neighbour !== undefined) shareWith(step, neighbour);
    this.steps.splice(position, 0, step);

    if (step.request !== undefined) this.#countRequest(step);
    this.isTask ||= opensTask(step);
    this.isFinished ||= step.status !== null && isFinished(step.status);

    if (this.steps.length >= this.#shortenAt) this.shorten(MAX_STEPS);
  }

  /** Drops all but the `newest` steps and those that its task depends on. */
  shorten(newest: number): void {
    const { steps } = this;
    const kept = new Set(Object.values(landmarksOf(steps)));

    this.steps = steps.filter((step, index) => index >= steps.length - newest || kept.has(step));
    this.dropped += steps.length - this.steps.length;
    this.#shortenAt = Math.max(this.steps.length, MAX_STEPS) + MAX_STEPS;
  }

  /** A denial cancels the task only if it is the ruling, and the thread has no other request. */
  settleDenials(isRuling: (eventId: string) => boolean): void {
    const denials = this.steps.filter(isDenial);
    if (denials.length === 0) return;

    const { request } = landmarksOf(this.steps);

    for (const denial of denials) {
      const isOnly = !this.#hasOtherRequests && request && compareSteps(request, denial) < 0;
      const cancels =
        isOnly && (hasFlag(denial, 'ruling') || isRuling(denial.id) || refuses(denial, request));
      const status = cancels ? 'canceled' : null;

      if (denial.status !== status) Object.assign(denial, { status, line: undefined });
    }

    this.isFinished = this.steps.some(({ status }) => status !== null && isFinished(status));
  }

  #countRequest({ request, action }: Step): void {
    // The server's log keeps no digest.
    const asked = request?.ask?.digest || (request?.ask?.body ?? `command ${action}`);

    this.requests += 1;
    this.#asked ??= asked;
    this.#hasOtherRequests ||= asked !== this.#asked;
  }

  /** A cause comes before its effects, even if it arrived after them. */
  #placeBeforeReplies(step: Step): void {
    const reply = step.order > 0 ? this.steps.find(({ parent }) => parent === step.id) : undefined;
    if (reply === undefined || compareSteps(step, reply) < 0) return;

    step.at = reply.at;
    step.order = reply.order - 0.5;
  }
}

/** A command that needs no approval has no ruling, but its target may still turn it down. */
function refuses({ source }: Step, { request, target }: Step): boolean {
  return request?.ask === undefined && target !== undefined && isSameActor(source, target);
}

export function landmarksOf(steps: Step[]): Landmarks {
  const ending = steps.findLast(({ status }) => status !== null && isFinished(status));

  return {
    opening: steps.find(opensTask),
    current: ending ?? steps.findLast(({ status }) => status !== null),
    request: steps.findLast(({ request }) => request !== undefined),
    denial: steps.find(isDenial),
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

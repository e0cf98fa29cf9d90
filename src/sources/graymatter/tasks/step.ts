import type { Proposal } from '../../../decisions/guardrails.ts';
import { TASK_STATUSES, type TaskStatus, type TaskStep } from '../../../model/task.ts';
import type { Timing } from '../clock.ts';
import type { BusEvent } from '../input.ts';
import { compareText } from '../order.ts';

/** An event as its timeline keeps it: without the original text, which is most of its size. */
export interface Step extends Omit<BusEvent, 'kind' | 'thread' | 'traits' | 'original'>, Timing {
  status: TaskStatus | null;
  /** Its correlation id is its parent's event id, so it goes on its parent's timeline. */
  joins: boolean;
  /** Its line on the task's timeline, once that has been drawn. */
  line: TaskStep | undefined;
}

const STATUSES = new Map<string, TaskStatus>([
  ...TASK_STATUSES.map((status) => [`task.${status}`, status] as const),
  ['task.progress', 'started'],
  ['task.cancelled', 'canceled'],
  ['command.requested', 'ready'],
  ['deploy.requested', 'ready'],
  ['command.ack', 'assigned'],
  ['command.nack', 'blocked'],
  ['command.completed', 'completed'],
]);

/** A deploy's verb may begin with its environment, as in `loki-started`. */
const DEPLOY_STAGE = /^deploy\.(?:.*-)?(started|completed|failed)$/;

export function statusOf(type: string): TaskStatus | null {
  const stage = type.startsWith('deploy.') ? DEPLOY_STAGE.exec(type)?.[1] : undefined;
  return STATUSES.get(stage === undefined ? type : `task.${stage}`) ?? null;
}

export function stepOf(event: BusEvent, { at, order }: Timing): Step {
  return {
    id: event.id,
    shape: event.shape,
    type: event.type,
    at,
    order,
    parent: event.parent,
    action: event.action,
    source: event.source,
    target: event.target,
    project: event.project,
    subject: event.subject,
    note: event.note,
    proof: event.proof,
    flags: event.flags,
    task: event.task,
    request: event.request,
    answer: event.answer,
    status: statusOf(event.type),
    joins: event.thread === event.parent,
    line: undefined,
  };
}

/** A timeline repeats its sender and its title in every event. One copy of each will do. */
export function shareWith(step: Step, neighbour: Step): void {
  if (isAlike(step.source, neighbour.source)) step.source = neighbour.source;
  if (isAlike(step.task, neighbour.task)) step.task = neighbour.task;
  if (step.type === neighbour.type) step.type = neighbour.type;
  if (step.subject === neighbour.subject) step.subject = neighbour.subject;
  if (step.project === neighbour.project) step.project = neighbour.project;
}

function isAlike<Part extends object>(first: Part | undefined, second: Part | undefined): boolean {
  if (first === undefined || second === undefined) return false;

  for (const name in first) if (first[name] !== second[name]) return false;
  for (const name in second) if (first[name] !== second[name]) return false;

  return true;
}

/** By time and arrival. Under a held clock, ties go by place in a task's life, and then by id. */
export function compareSteps(first: Step, second: Step): number {
  return (
    first.at - second.at ||
    first.order - second.order ||
    rankOf(first) - rankOf(second) ||
    compareText(first.id, second.id)
  );
}

function rankOf({ status }: Step): number {
  // Between `ready` and `assigned`, so that an approval falls after its request.
  return status === null ? 0.5 : TASK_STATUSES.indexOf(status);
}

/** An ack or a nack may answer anything, even a heartbeat, so it is no sign of a task. */
export function opensTask({ status, type }: Step): boolean {
  return status !== null && type !== 'command.ack' && type !== 'command.nack';
}

export function hasFlag(event: Pick<Step, 'flags'>, flag: string): boolean {
  return event.flags?.includes(flag) === true;
}

export function isDenial(step: Step): boolean {
  return step.answer !== undefined && step.type.endsWith('.denied');
}

export function isFailure(event: Pick<Step, 'type' | 'flags'>): boolean {
  return /(?:failed|\.nack|\.policy-violation)$/.test(event.type) || hasFlag(event, 'failed');
}

export function proposalOf(
  event: Pick<Step, 'type' | 'action' | 'request' | 'source' | 'target'>,
): Proposal {
  const { type, action, request = {}, source, target } = event;
  return { isDeploy: type === 'deploy.requested', action, terms: request, source, target };
}

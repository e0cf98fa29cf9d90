import { keyOf, knownFacts } from '../../../model/item.ts';
import type { Projected } from '../../../model/projection.ts';
import type { CommandProgress, Task, TaskStep } from '../../../model/task.ts';
import type { Roster } from '../agents/roster.ts';
import { stepLabelOf } from '../sentence.ts';
import { compareSteps, isFailure, type Step } from './step.ts';
import { givesTitle, type Landmarks, landmarksOf, MAX_STEPS, type Timeline } from './timeline.ts';

interface TaskContext {
  roster: Roster;
  /** This console sent the timeline's command. */
  sentHere: boolean;
  now: number;
}

export function taskRow(timeline: Timeline, context: TaskContext): Projected<Task> | null {
  const { roster, now } = context;
  const landmarks = landmarksOf(timeline.steps);
  const { opening, current, request, details } = landmarks;
  if (opening === undefined || !current?.status) return null;

  const assignee = landmarks.assignment?.target ?? landmarks.report?.source;
  const wasAsked = opening.status === 'ready' || opening.target !== undefined;
  const parent = landmarks.parent?.task?.parentThread;
  const command = commandProgress(timeline, landmarks, context);
  const dueAt = request?.request && request.at + request.request.ttlMs + 1;

  const recent = timeline.steps.slice(-MAX_STEPS);
  const shown = recent.includes(opening) ? recent : [opening, ...recent];

  const row: Task = {
    key: keyOf('graymatter', timeline.id),
    id: timeline.id,
    source: 'graymatter',
    title: titleIn(timeline.steps) ?? timeline.id,
    status: current.status,
    reason: reasonOf(current),
    requester: wasAsked ? roster.partyOf(opening.source) : null,
    assignee: assignee ? roster.partyOf(assignee) : null,
    parentKey: parent === undefined || parent === timeline.id ? null : keyOf('graymatter', parent),
    dependsOnKeys: [],
    project: landmarks.project?.project ?? null,
    thread: timeline.id,
    openedAt: opening.at,
    updatedAt: timeline.updatedAt,
    steps: shown.map((step) => timelineStep(step, roster)),
    omittedSteps: timeline.dropped + timeline.steps.length - shown.length,
    gates: [],
    command,
    facts: knownFacts([
      { label: 'Issue', value: details?.task?.issue },
      { label: 'Priority', value: opening.task?.priority },
      { label: 'Environment', value: request?.request?.environment },
      { label: 'Target', value: request?.request?.host, mono: true },
      { label: 'Workflow', value: details?.task?.workflowId, mono: true },
    ]),
    place: null,
    workflowId: details?.task?.workflowId,
  };

  return { row, recheckAt: command?.state === 'sent' && dueAt && dueAt > now ? dueAt : undefined };
}

export function titleIn(steps: Step[]): string | undefined {
  const step = steps.findLast(givesTitle) ?? steps.findLast(({ request }) => request !== undefined);
  return step && titleOf(step);
}

export function titleOf({
  type,
  task,
  action,
  subject,
  request,
  project,
}: Pick<Step, 'type' | 'task' | 'action' | 'subject' | 'request' | 'project'>): string | undefined {
  if (task?.title !== undefined) return task.title;
  if (type !== 'deploy.requested') return action && `Run ${action}`;

  const place = subject ?? request?.environment;
  return ['Deploy', project, place && `to ${place}`].filter((part) => part).join(' ');
}

function reasonOf({ status, note, proof }: Step): string | null {
  const isBlocking = status === 'blocked' || status === 'failed' || status === 'canceled';
  return (isBlocking ? (note ?? proof?.[0]) : undefined) ?? null;
}

function timelineStep(step: Step, roster: Roster): TaskStep {
  // A sender with no instance id belongs to whichever instance is newest, so it is looked up anew.
  if (step.line !== undefined && step.source.instance) return step.line;

  step.line = {
    id: step.id,
    at: step.at,
    status: step.status,
    label: stepLabelOf(step),
    by: roster.partyOf(step.source),
    note: step.note ?? null,
    proof: step.proof ?? [],
    failed: isFailure(step),
  };

  return step.line;
}

function commandProgress(
  { steps, requests }: Timeline,
  { request }: Landmarks,
  { sentHere, now }: TaskContext,
): CommandProgress | null {
  if (request?.type !== 'command.requested' || !request.request?.requiresAck) return null;

  const attempts = new Set(steps.filter((step) => step.request).map((step) => step.id));

  // A reply that names an attempt belongs to it, whatever the two clocks say.
  const replies = steps.filter(
    (step) =>
      step.status !== null &&
      step.status !== 'ready' &&
      (attempts.has(step.parent ?? '')
        ? step.parent === request.id
        : compareSteps(step, request) > 0),
  );

  const overdue = now > request.at + request.request.ttlMs;
  const state = stateAfter(landmarksOf(replies).current) ?? (overdue ? 'unacknowledged' : 'sent');

  return {
    state,
    attempts: requests,
    canRetry: sentHere && (state === 'refused' || state === 'unacknowledged' || state === 'failed'),
  };
}

function stateAfter(reply: Step | undefined): CommandProgress['state'] | undefined {
  if (reply === undefined) return undefined;
  if (reply.type === 'command.nack' || reply.status === 'canceled') return 'refused';

  return reply.status === 'completed' || reply.status === 'failed' ? reply.status : 'acknowledged';
}

import { firstBroken } from '../../../decisions/guardrails.ts';
import type { Check, Choice, Decision, RequestCard } from '../../../model/decision.ts';
import { decisionRow } from '../../../model/decisionRow.ts';
import { keyOf } from '../../../model/item.ts';
import type { Projected } from '../../../model/projection.ts';
import { countMasks } from '../../../protocol/mask/index.ts';
import { isAgent } from '../agents/agentState.ts';
import type { AnswerRecord } from '../input.ts';
import { hasFlag, isApproval, type Step } from '../tasks/step.ts';
import type { Timeline } from '../tasks/timeline.ts';
import { alarmOf } from './alarm.ts';
import { type CardContext, cardOf } from './card.ts';
import { busDelivery, type Tracked, withOwnAnswer } from './delivery.ts';
import { historyOf } from './history.ts';
import {
  deadlineOf,
  digestIn,
  isAnswerable,
  judge,
  type RequestStatus,
  voidBecause,
} from './verdict.ts';

export interface DecisionContext extends CardContext {
  attempt: AnswerRecord | undefined;
  acknowledged: ReadonlySet<string> | undefined;
  now: number;
}

const ON_THE_BUS =
  'Only the agent or its server can enforce an answer, and names on the bus are each sender’s own claim.';

const ON_THE_SERVER =
  'This cannot be answered on the bus. It runs only with an approval from the server: open that approval by its id.';

/** The decision in a thread, showing `request`. One in a legacy shape is only a notice. */
export function busDecision(
  thread: Timeline,
  request: Step,
  context: DecisionContext,
): Projected<Decision> {
  const { attempt, guardrails, now } = context;
  const steps = withOwnAnswer(thread.steps, attempt);
  const verdict = judge(request, steps, guardrails, now);
  const deadline = deadlineOf(request);

  const answerable = isAnswerable(request);
  const undecided = verdict.state === 'pending' || verdict.state === 'violation';
  const open = undecided && verdict.onward === undefined && now <= deadline;

  const card = cardOf(request, context);

  // An approval that went astray is not offered again once a guardrail has come to forbid it.
  const astray = open && attempt?.choice === 'approve' && attempt.revision === digestIn(request);
  const forbidden = astray && firstBroken(card.checks) !== undefined;
  const tracked = attempt && !forbidden ? track(attempt, request, steps, verdict, context) : null;

  const waiter = isAgent(request.source) ? request.source : request.target;
  const waitingKey = waiter && context.roster.partyOf(waiter).agentKey;
  const asks = request.type === 'deploy.requested' ? 'deploy' : 'command';

  const row = decisionRow({
    ...card,
    id: thread.id,
    source: 'graymatter',
    origin: 'bus',
    kind: answerable ? asks : 'notice',
    state: verdict.state,
    revision: digestIn(request) ?? request.id,
    askedAt: request.at,
    arrivedAt: request.arrivedAt,
    deadline: { at: deadline, outcome: 'expires' },
    open,
    choices: open && answerable ? choicesFor(card) : [],
    heldBecause:
      countMasks(`${thread.id}${request.id}`) > 0
        ? 'Its id looks like a secret and was masked, so no answer can be addressed to it.'
        : null,
    needsName: answerable,
    checks: [...card.checks, ...voidApprovals(request, steps, context)],
    caveats: [
      answerable ? ON_THE_BUS : ON_THE_SERVER,
      ...remarksOn(request, verdict),
      ...(forbidden ? ['Your earlier approval may still have been received.'] : []),
    ],
    waitingAgentKeys: open && waitingKey ? [waitingKey] : [],
    taskKey: keyOf('graymatter', thread.id),
    thread: thread.id,
    delivery: tracked?.delivery ?? null,
    ...historyOf(request, steps, verdict, context),
    alarm: alarmOf(steps, guardrails, context.acknowledged),
  });

  // The directory may have changed since, and history shows what the approver saw.
  if (!open && attempt?.askerDirectory) row.askerDirectory = attempt.askerDirectory;

  const due = [open ? deadline + 1 : undefined, tracked?.recheckAt].filter(
    (at) => at !== undefined,
  );
  return { row, recheckAt: due.length > 0 ? Math.min(...due) : undefined };
}

export function choicesFor({ checks }: Pick<RequestCard, 'checks'>): Choice[] {
  return firstBroken(checks) ? ['deny'] : ['approve', 'deny'];
}

function track(
  attempt: AnswerRecord,
  request: Step,
  steps: Step[],
  { ruling }: RequestStatus,
  { guardrails, now }: DecisionContext,
): Tracked | undefined {
  // Our approval was of something else, so the request as it now stands awaits a new answer.
  if (attempt.choice === 'approve' && attempt.revision !== digestIn(request)) return undefined;

  const own = steps.find((step) => step.id === attempt.answerId && isApproval(step));
  const flaw = own ? voidBecause(own, request, steps, guardrails) : null;

  return busDelivery(attempt, { steps, ruling, voidBecause: flaw, now });
}

/** Someone who sees an approval in the feed should learn here why the request is still open. */
function voidApprovals(request: Step, steps: Step[], { guardrails }: DecisionContext): Check[] {
  const labels = steps.filter(isApproval).flatMap((approval) => {
    const flaw = voidBecause(approval, request, steps, guardrails);
    const name = approval.source.name ?? approval.source.key;

    return flaw === null ? [] : `An approval claimed by ${name} does not count: ${flaw}.`;
  });

  return [...new Set(labels)].map((label) => ({ label, result: 'fail', binding: false }));
}

function remarksOn(request: Step, { state, onward }: RequestStatus): string[] {
  const remarks: string[] = [];

  if (hasFlag(request, 'clock-skew')) {
    remarks.push('The asker’s clock is over five minutes ahead, so time runs from its arrival.');
  }

  if (state === 'proceeded' && (onward?.status === 'canceled' || onward?.status === 'failed')) {
    remarks.push(`The task ended as ${onward.status} before anyone decided.`);
  }

  return remarks;
}

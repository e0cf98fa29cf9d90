import type { Decision } from '../../../model/decision.ts';
import { decisionRow } from '../../../model/decisionRow.ts';
import { keyOf, knownFacts } from '../../../model/item.ts';
import type { Step } from '../tasks/step.ts';
import { landmarksOf, type Timeline } from '../tasks/timeline.ts';
import { alarmOf } from './alarm.ts';
import type { DecisionContext } from './busDecision.ts';
import { directoryStateOf } from './card.ts';

type Particulars = Pick<Decision, 'title' | 'state' | 'open' | 'facts' | 'caveats'>;

/** An agent has stopped midway for an approval that only the server can give. */
export function waitingNotice(thread: Timeline, reply: Step, context: DecisionContext): Decision {
  const { current, request } = landmarksOf(thread.steps);
  const open = current === reply;
  const gaveUp = current?.status === 'canceled' || current?.status === 'failed';
  const closedAs = gaveUp ? 'withdrawn' : 'proceeded';

  return notice(thread, reply, context, {
    title: `${request?.action ?? 'A command'} is waiting for an approval on the server`,
    state: open ? 'pending' : closedAs,
    open,
    facts: knownFacts([
      { label: 'Command id', value: reply.parent, mono: true },
      { label: 'Action', value: request?.action, mono: true },
    ]),
    caveats: [
      'This cannot be answered on the bus, and the agent does not say which approval it waits for. Find it on the server, then open it here by its id.',
    ],
  });
}

/** A deploy to production began, and nobody was seen to ask. Null if the server approved it. */
export function unaskedNotice(
  thread: Timeline,
  start: Step,
  context: DecisionContext,
): Decision | null {
  const row = notice(thread, start, context, {
    title: 'A production deploy started unasked',
    state: 'proceeded',
    open: false,
    facts: knownFacts([
      { label: 'Target', value: start.subject, mono: true },
      { label: 'Repo', value: start.project, mono: true },
    ]),
    caveats: ['Its request and approval may have been made while nothing here was listening.'],
  });

  return row.alarm === null ? null : row;
}

function notice(
  thread: Timeline,
  step: Step,
  context: DecisionContext,
  particulars: Particulars,
): Decision {
  const asker = context.roster.partyOf(step.source);

  return decisionRow({
    ...particulars,
    id: thread.id,
    source: 'graymatter',
    origin: 'bus',
    kind: 'notice',
    revision: step.id,
    asker,
    askerDirectory: directoryStateOf(step, context),
    askedAt: step.at,
    arrivedAt: step.arrivedAt,
    waitingAgentKeys: particulars.open && asker.agentKey ? [asker.agentKey] : [],
    taskKey: keyOf('graymatter', thread.id),
    thread: thread.id,
    alarm: alarmOf(thread.steps, context.guardrails, context.acknowledged),
  });
}

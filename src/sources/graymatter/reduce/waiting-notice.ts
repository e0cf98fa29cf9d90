import type { Decision } from '../../../model/decision.ts';
import { keyOf } from '../../../model/item.ts';
import { standingOf } from './agent-row.ts';
import type { CardContext } from './card.ts';
import { decisionRow } from './decision-row.ts';
import { known } from './facts.ts';
import type { Step } from './step.ts';
import { landmarksOf, type Thread } from './thread.ts';

/** An agent has stopped midway for an approval that only the server can give. */
export function waitingNotice(thread: Thread, reply: Step, context: CardContext): Decision {
  const { current, request } = landmarksOf(thread.steps);
  const asker = context.roster.partyOf(reply.source);
  const open = current === reply;
  const gaveUp = current?.status === 'canceled' || current?.status === 'failed';
  const closedAs = gaveUp ? 'withdrawn' : 'proceeded';

  return decisionRow({
    id: thread.id,
    kind: 'notice',
    state: open ? 'pending' : closedAs,
    revision: reply.id,
    title: `${request?.action ?? 'A command'} is waiting for an approval on the server`,
    asker,
    askerDirectory: asker.agentKey ? standingOf(context, reply.source.key).state : null,
    parents: [],
    facts: known([
      { label: 'Command id', value: reply.parent, mono: true },
      { label: 'Action', value: request?.action, mono: true },
    ]),
    exhibits: [],
    criteria: [],
    checks: [],
    productionTarget: null,
    proofClaim: null,
    form: [],
    suggestions: [],
    askedAt: reply.at,
    arrivedAt: reply.arrivedAt,
    open,
    caveats: [
      'This cannot be answered on the bus, and the agent does not say which approval it waits for. Find it on the server, then open it here by its id.',
    ],
    waitingAgentKeys: open && asker.agentKey ? [asker.agentKey] : [],
    taskKey: keyOf('graymatter', thread.id),
    thread: thread.id,
  });
}

import type { RequestEvent } from '../../../decisions/busEvents.ts';
import { environmentsOf, isProduction } from '../../../decisions/guardrails.ts';
import type { RequestDraft } from '../../../decisions/lifecycle.ts';
import { isRestricted, policyOfProposal } from '../../../decisions/policy.ts';
import type { Guardrails } from '../../../model/config.ts';
import type { RequestCard } from '../../../model/decision.ts';
import { BLANK_REQUEST } from '../../../model/decisionRow.ts';
import { keyOf, knownFacts } from '../../../model/item.ts';
import { fields, stringifyJson } from '../../../protocol/json.ts';
import { countMasks } from '../../../protocol/mask/index.ts';
import { contentDigest } from '../../../protocol/receiptClaims.ts';
import { isAgent } from '../agents/agentState.ts';
import { clockFaultOf } from '../clock.ts';
import { CURRENT_SHAPE } from '../decode/current.ts';
import { DEFAULT_TTL_MS } from '../decode/request.ts';
import type { BusEvent, UnreadableRequest } from '../input.ts';
import { hasFlag, proposalOf, statusOf } from '../tasks/step.ts';
import { contentOf, partyOf, requestCard } from './requestCard.ts';

type Report = Extract<RequestEvent, { type: 'report' }>;

const REPORTS = new Map<string, Report['status']>([
  ['assigned', 'acknowledged'],
  ['started', 'started'],
  ['blocked', 'blocked'],
  ['completed', 'completed'],
  ['canceled', 'canceled'],
  ['failed', 'failed'],
]);

const ENFORCEMENT = 'Only the agent or its server can enforce an answer.';

const NEEDS_SERVER =
  'This cannot be answered on the bus. It runs only with an approval from the server: open that approval by its id.';

/**
 * What an event means to the rules for decisions, if anything. `at` is its time as those rules
 * count it. A sender or target that is named only by its instance must have its agent id filled in,
 * or a barred agent could hide behind one.
 */
export function requestEventOf(
  event: BusEvent,
  at: number,
  guardrails: Guardrails,
): RequestEvent | undefined {
  const { id, thread, parent, source: sender, request, answer, type } = event;
  const base = { id, thread, parent, sender, at };

  if (
    request?.ask &&
    (!request.ifProduction || isRestricted(policyOfProposal(proposalOf(event), guardrails)))
  ) {
    return {
      ...base,
      type: 'request',
      draft: askDraft(event, at),
      fingerprint: request.ask.digest,
    };
  }

  if (request) return { ...base, type: 'command', executor: event.target ?? sender };

  if (answer) {
    const { reason = null, roles = [], productionAllowed = false, proof = null } = answer;
    const choice = type.endsWith('.approved') ? 'approve' : 'deny';

    return { ...base, type: 'answer', choice, reason, roles, productionAllowed, proof };
  }

  if (hasFlag(event, 'awaits-approval')) {
    const draft = waitingDraft(event, at);
    return {
      ...base,
      parent: undefined,
      type: 'request',
      draft,
      fingerprint: `waits ${parent}`,
      alias: parent,
    };
  }

  const status = reportOf(type);
  if (status === undefined) return undefined;

  const stream = type.startsWith('deploy.') ? 'deploy' : 'task';
  const place = placeOf(event, guardrails);
  const unasked = place === 'production' ? unaskedDraft(event, at) : undefined;

  return { ...base, type: 'report', status, stream, place, note: event.note ?? null, unasked };
}

function reportOf(type: string): Report['status'] | undefined {
  if (type === 'command.nack') return 'refused';
  return type === 'task.progress' ? undefined : REPORTS.get(statusOf(type) ?? '');
}

function placeOf(event: BusEvent, guardrails: Guardrails): Report['place'] {
  const { deploy: terms = {} } = event;

  if (hasFlag(event, 'starts-production')) return 'production';
  if (isProduction({ isDeploy: false, terms }, guardrails)) return 'production';

  return environmentsOf(terms).length > 0 ? 'elsewhere' : 'unstated';
}

function askDraft(event: BusEvent, at: number): RequestDraft {
  const content = contentOf(event);
  const { target, workspace, capability } = content;
  const { deploymentTarget } = fields(content.security);

  // Agents that predate v0.1 cannot be answered on the bus.
  const isAnswerable = event.shape === CURRENT_SHAPE;
  const kind = event.type === 'deploy.requested' ? 'deploy' : 'command';

  return {
    ...draftOf(event, at, requestCard(event)),
    kind: isAnswerable ? kind : 'notice',
    proposal: proposalOf(event),
    executor: event.target ?? event.source,
    deadline: { at: at + (event.request?.ttlMs ?? 0), outcome: 'expires' },
    copy: { id: event.id, digest: contentDigest(content, undefined) },
    envelope: stringifyJson({ target, workspace, capability, security: { deploymentTarget } }),
    choices: isAnswerable ? ['approve', 'deny'] : [],
    heldBecause:
      countMasks(event.thread + event.id) > 0
        ? 'Its id looks like a secret and was masked, so no answer can be addressed to it.'
        : null,
    caveats: [isAnswerable ? ENFORCEMENT : NEEDS_SERVER],
  };
}

/** An agent has stopped midway for an approval that only its server can give. */
function waitingDraft(event: BusEvent, at: number): RequestDraft {
  const facts = knownFacts([{ label: 'Command id', value: event.parent, mono: true }]);

  return {
    ...draftOf(
      event,
      at,
      noticeCard(event, 'A command is waiting for an approval on the server', facts),
    ),
    caveats: [
      'This cannot be answered on the bus, and the agent does not say which approval it waits for. Find it on the server, then open it here by its id.',
    ],
  };
}

function unaskedDraft(event: BusEvent, at: number): RequestDraft {
  const facts = knownFacts([
    { label: 'Target', value: event.subject, mono: true },
    { label: 'Repo', value: event.project, mono: true },
  ]);

  return {
    ...draftOf(event, at, noticeCard(event, 'A production deploy started unasked', facts)),
    caveats: ['Its request and approval may have been made while nothing here was listening.'],
  };
}

function noticeCard({ source }: BusEvent, title: string, facts: RequestCard['facts']): RequestCard {
  return { ...BLANK_REQUEST, title, asker: partyOf(source), facts };
}

function draftOf(event: BusEvent, at: number, card: RequestCard): RequestDraft {
  const { id, thread, source, target } = event;
  const waiter = isAgent(source) ? source : target;
  const clock = clockFaultOf(event, at);

  return {
    id,
    origin: 'bus',
    thread,
    kind: 'notice',
    card,
    asker: source,
    askedAt: event.at,
    arrivedAt: at,
    doubts: clock
      ? [`The asker’s clock is ${clock}, so time runs from the request’s arrival.`]
      : [],
    related: {
      agentKeys: waiter && isAgent(waiter) ? [keyOf('graymatter', waiter.key)] : [],
      taskKey: keyOf('graymatter', thread),
      thread,
      place: null,
    },
  };
}

/** Someone is waiting on a request that could not be read. Its notice lasts as long as most do. */
export function unreadableEventOf(request: UnreadableRequest, at: number): RequestEvent {
  const { id, thread, cause } = request;
  const sender = { key: request.sender };

  const draft: RequestDraft = {
    id,
    origin: 'bus',
    thread,
    kind: 'notice',
    card: {
      ...BLANK_REQUEST,
      title: `A request from ${sender.key} could not be read`,
      asker: { name: sender.key },
      facts: [{ label: 'Cause', value: cause }],
    },
    asker: sender,
    arrivedAt: at,
    deadline: { at: at + DEFAULT_TTL_MS, outcome: 'expires' },
    caveats: ['It cannot be answered. Its sender must correct it and ask again.'],
  };

  return { id, thread, parent: undefined, sender, at, type: 'request', draft, fingerprint: cause };
}

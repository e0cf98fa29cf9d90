import type {
  Choice,
  Decision,
  DecisionKind,
  RequestCard,
  Ruling,
} from '../../../model/decision.ts';
import { BLANK_REQUEST, decisionRow } from '../../../model/decisionRow.ts';
import { keyOf, knownFacts } from '../../../model/item.ts';
import type { Projected } from '../../../model/projection.ts';
import { sessionPlace } from '../../../sessions/agentRow.ts';
import { ackDeadline } from '../../kit/answerTracker.ts';
import { type Ask, revisionOf } from '../inputs.ts';
import { askExhibits } from './askExhibits.ts';
import type { AskRecord, Resolution } from './askRecord.ts';
import type { Call } from './calls.ts';
import { deliveryOf, isOurs } from './delivery.ts';
import { formOf } from './form.ts';
import { taskKey } from './taskRows.ts';

export function askRow(record: AskRecord, now: number): Projected<Decision> | null {
  const ask = record.listed ?? record.announced;
  const resolution = resolutionOf(record, now);
  if (ask === null) return null;

  // An event alone never opens a request, and one that went straight to a terminal is a notice.
  if (!record.listed && (resolution === null || resolution.state === 'terminal')) return null;

  const request = requestOf(ask, record.call);
  const kind = kindOf(ask, request);
  const open = resolution === null;
  const formAnswered = kind === 'form' && resolution?.state === 'approved';

  const row = decisionRow({
    key: keyOf('swarmd', record.rowId),
    id: ask.id,
    requestId: record.isReplaced ? `${ask.id}~${ask.askedAt}` : ask.id,
    source: 'swarmd',
    origin: 'daemon',
    ...request,
    ...sessionFields(ask.sessionId, open),
    kind,
    state: formAnswered ? 'answered' : (resolution?.state ?? 'pending'),
    revision: revisionOf(ask),
    askedAt: ask.askedAt,
    arrivedAt: record.arrivedAt,
    closedAt: resolution?.at ?? null,
    deadline: ask.terminalAt === null ? null : { at: ask.terminalAt, outcome: 'goes-to-terminal' },
    open,
    choices: open && record.unlisted === null ? choicesOf(ask, kind) : [],
    heldBecause: open ? heldBecause(record) : null,
    needsName: kind === 'question',
    caveats: caveatsOf(ask),
    taskKey: ask.task && ask.origin.projectId ? taskKey(ask.origin.projectId, ask.task) : null,
    delivery: deliveryOf(record, resolution, now),
    ruling: resolution && rulingOf(record, resolution),
    outcome:
      record.completedAt === null
        ? null
        : { by: request.asker.name, at: record.completedAt, status: 'completed', note: null },
  });

  const times = [ask.terminalAt ?? 0, ackDeadline(record.answer?.at ?? 0)];
  const coming = times.filter((time) => time > now);

  return { row, recheckAt: coming.length > 0 ? Math.min(...coming) : undefined };
}

/** The fields that tie a decision to its session. */
export function sessionFields(
  sessionId: string | null,
  open: boolean,
): Pick<Decision, 'waitingAgentKeys' | 'thread' | 'place'> {
  return {
    waitingAgentKeys: open && sessionId ? [keyOf('swarmd', sessionId)] : [],
    thread: sessionId,
    place: sessionId ? sessionPlace(sessionId) : null,
  };
}

/** The asker is the subagent, if one made the call. */
export function askerOf(
  sessionId: string | null,
  { name, parents }: Pick<Ask['origin'], 'name' | 'parents'>,
  call: Call | null,
): Pick<RequestCard, 'asker' | 'parents'> {
  const agentKey = sessionId ? keyOf('swarmd', sessionId) : undefined;
  const subagent = call?.agentId ? `${call.agentType ?? call.agentId} subagent` : null;

  return {
    asker: { name: subagent ?? name, agentKey },
    parents: subagent ? [...parents, name] : parents,
  };
}

function resolutionOf(record: AskRecord, now: number): Resolution | null {
  const { resolution, unlisted, listed } = record;
  if (resolution) return resolution;

  const unexplained = { by: null, reason: null };
  const terminalAt = listed?.terminalAt ?? Number.POSITIVE_INFINITY;

  // Until the stream has caught up with the list, the outcome may still be on its way.
  if (unlisted?.caughtUp && unlisted.at < terminalAt) {
    // A question cannot be dismissed, so one that has gone was answered.
    const state = listed?.via === 'question' ? 'answered' : 'withdrawn';
    return { state, at: unlisted.at, ...unexplained };
  }

  return now >= terminalAt ? { state: 'terminal', at: terminalAt, ...unexplained } : null;
}

export function requestOf(ask: Ask, call: Call | null): RequestCard {
  const { origin, review } = ask;
  // Only a terminal session's form can be filled in from here.
  const form = ask.via === 'interactive' ? formOf(ask.tool, ask.input) : [];
  const isQuestion = ask.via === 'question' || form.length > 0;

  return {
    ...BLANK_REQUEST,
    ...askerOf(ask.sessionId, origin, call),
    title: isQuestion ? `Question from ${origin.name}` : `${ask.tool} in ${origin.name}`,
    facts: knownFacts([
      { label: 'Project', value: origin.project },
      { label: 'Task', value: ask.task },
      { label: 'Branch', value: origin.branch, mono: true },
      { label: 'Folder', value: origin.folder, mono: true },
      { label: 'Rule', value: ask.rule ?? call?.rule, mono: true },
      { label: 'Why it asks', value: ask.reason },
      { label: 'Model reviewer', value: review && adviceOf(review) },
    ]),
    exhibits: form.length > 0 ? [] : askExhibits(ask),
    form,
    suggestions: ask.options,
  };
}

function adviceOf({ state, decision, reason }: NonNullable<Ask['review']>): string | null {
  if (state === 'running') return 'Still reading';
  return decision && `Would ${decision}${reason ? `: ${reason}` : ''}`;
}

function kindOf(ask: Ask, { form }: RequestCard): DecisionKind {
  if (ask.via === 'question') return 'question';
  return form.length > 0 ? 'form' : 'permission';
}

function choicesOf(ask: Ask, kind: DecisionKind): Choice[] {
  if (kind === 'question') return ['reply'];

  const choices: Choice[] = [kind === 'form' ? 'reply' : 'approve', 'deny'];
  return ask.via === 'interactive' ? [...choices, 'hand-back'] : choices;
}

function heldBecause({ unlisted, restored }: AskRecord): string | null {
  if (unlisted) return 'The daemon has closed this request. Its outcome has yet to arrive.';
  return restored ? 'Restored from the journal. Waiting for the daemon to list it again.' : null;
}

function caveatsOf(ask: Ask): string[] {
  const caveats: string[] = [];

  if (ask.tool === 'Write') caveats.push('This replaces the whole file, if there is one.');
  if (ask.via === 'question') caveats.push('A terminal session gets the reply when it next acts.');

  return caveats;
}

function rulingOf(record: AskRecord, resolution: Resolution): Ruling | null {
  if (resolution.state === 'withdrawn' || resolution.state === 'terminal') return null;

  const ours = isOurs(record, resolution) ? record.answer : null;
  const ourWords = ours && (ours.text || ours.picks.map((pick) => pick.join(', ')).join('; '));

  return {
    by: resolution.by,
    basis: 'backend',
    at: resolution.at,
    reason: ourWords || resolution.reason,
    proof: null,
  };
}

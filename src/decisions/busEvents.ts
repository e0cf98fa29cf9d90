import { type Actor, displayName, idsOf, isHuman, isSameActor } from './actor.ts';
import { type BusAnswer, hearAnswer, type Rules } from './busAnswers.ts';
import { asOf, close, newRecord, type RequestDraft, withdraw } from './lifecycle.ts';
import {
  isOpen,
  productionTargetIn,
  type RequestRecord,
  type RunStatus,
  takesRetries,
} from './record.ts';
import { withDelivery } from './ruling.ts';
import { pauseRun, reportRun, unapprovedStart } from './runs.ts';

/*
 * Which request an event on a bus is about, and what it does to it.
 *
 * The caller keeps an index from keys to requests: a table in the server, a map in a page. It looks
 * up `keysFor(event)`, calls `applyEvent`, and stores what comes back. So an event costs the same
 * however many requests its thread holds.
 */

interface EventBase {
  id: string;
  thread: string;
  parent: string | undefined;
  sender: Actor;
  /** When it arrived. For a broker's backlog and under a held clock, its own timestamp. */
  at: number;
}

interface AskEvent extends EventBase {
  type: 'request';
  draft: RequestDraft;
  /** Equal for equal content before masking. It is kept only in the index, while a retry may come. */
  fingerprint: string;
  /** Another event id by which later events may name it. */
  alias?: string;
}

/** A command that needs no approval. Its executor's next reports are about it. */
interface CommandEvent extends EventBase {
  type: 'command';
  executor: Actor;
}

interface ReportEvent extends EventBase {
  type: 'report';
  status: RunStatus | 'acknowledged' | 'refused' | 'blocked';
  stream: 'task' | 'deploy';
  note: string | null;
  /** Set for the start of a production deploy: the notice to show if nobody asked for it. */
  unasked: RequestDraft | undefined;
}

export type RequestEvent =
  AskEvent | CommandEvent | ReportEvent | (EventBase & BusAnswer & { type: 'answer' });

export interface Change {
  records: RequestRecord[];
  /** Keys, and the id of the request that each now leads to. Null removes the key. */
  links: [key: string, id: string | null][];
}

type Find = (key: string) => RequestRecord | undefined;

/** Begins each key that holds a fingerprint. Those go once their request takes no more retries. */
export const RETRY_KEY_PREFIX = 'retry ';

const NO_CHANGE: Change = { records: [], links: [] };

export function eventKey(eventId: string): string {
  return keyOf('event ', eventId);
}

export function keysFor(event: RequestEvent): string[] {
  const { id, thread, parent, sender } = event;
  const alias = event.type === 'request' ? event.alias : undefined;
  const named = [id, parent, alias].flatMap((each) => (each === undefined ? [] : eventKey(each)));

  if (event.type === 'request') return [...named, retryKey(event)];
  if (event.type === 'command') return executorKeys('task', thread, event.executor);

  const own = [...executorKeys(streamOf(event), thread, sender), ...askerKeys(thread, sender)];
  return [...named, ...own, deployKey(thread)];
}

export function applyEvent(event: RequestEvent, lookUp: Find, rules: Rules): Change {
  const find: Find = (key) => {
    const record = lookUp(key);
    return record && asOf(record, event.at, rules.guardrails);
  };

  if (event.type === 'command') {
    const held = keysFor(event).filter((key) => lookUp(key) !== undefined);
    return { records: [], links: held.map((key) => [key, null]) };
  }

  // Our own answer is indexed before it is published, and its echo is still news.
  if (event.type !== 'answer' && lookUp(eventKey(event.id))) return NO_CHANGE;
  if (event.type === 'request') return hearRequest(event, find, rules);

  const record = subjectOf(event, find);
  if (record === undefined) return event.type === 'report' ? hearUnasked(event, find) : NO_CHANGE;
  if (record.erased) return NO_CHANGE;

  const after =
    event.type === 'answer' ? hearAnswer(record, event, rules) : hearReport(record, event);

  return { records: [after], links: [[eventKey(event.id), record.id]] };
}

function hearRequest(event: AskEvent, find: Find, { guardrails }: Rules): Change {
  const { id, thread, parent, sender, at, draft, alias } = event;
  const known = alias === undefined ? undefined : find(eventKey(alias));
  if (known && isOpen(known)) return { records: [], links: [[eventKey(id), known.id]] };

  const earlier = find(retryKey(event));

  if (earlier && takesRetries(earlier, at)) {
    const { deadline = null, copy = null } = draft;
    const records = isOpen(earlier) ? [{ ...earlier, deadline, copy }] : [];

    return { records, links: [[eventKey(id), earlier.id]] };
  }

  const record = asOf(newRecord(draft), at, guardrails);
  const named = parent === undefined ? undefined : find(eventKey(parent));
  const replaced = named && isOpen(named) && isSameActor(named.asker, sender) ? [named] : [];

  const keys = [
    eventKey(id),
    ...(alias === undefined ? [] : [eventKey(alias)]),
    retryKey(event),
    ...askerKeys(thread, sender),
    ...executorKeys('task', thread, record.executor),
    ...executorKeys('deploy', thread, record.executor),
    ...(record.proposal?.isDeploy ? [deployKey(thread)] : []),
  ];

  return {
    records: [...replaced.map((old) => withdraw(old, at, 'Its asker replaced it.')), record],
    links: keys.map((key) => [key, record.id]),
  };
}

function subjectOf(event: Exclude<RequestEvent, AskEvent>, find: Find): RequestRecord | undefined {
  const { thread, parent, sender } = event;
  if (parent !== undefined) return find(eventKey(parent));

  // An asker that has someone else do the work can still call its request off.
  const callsOff =
    event.type === 'answer' || (event.type === 'report' && event.status === 'canceled');
  const keys = executorKeys(streamOf(event), thread, sender);

  return [...keys, ...(callsOff ? askerKeys(thread, sender) : [])].map(find).find(Boolean);
}

function hearReport(record: RequestRecord, event: ReportEvent): RequestRecord {
  const { status, sender, parent, at, note, stream } = event;
  const { delivery } = record;
  const by = displayName(sender);
  const announcement = `${stream} ${sender.key}`;
  const isReplyToAnswer = parent !== undefined && parent === delivery?.answerId;
  const isParty = isSameActor(sender, record.asker) || isSameActor(sender, record.executor);

  if (status === 'blocked') return pauseRun(record, announcement);
  if (status === 'acknowledged') return isReplyToAnswer ? withDelivery(record, 'accepted') : record;
  if (status === 'refused') return isReplyToAnswer ? withDelivery(record, 'refused', note) : record;

  if (status === 'canceled' && isOpen(record)) {
    return isParty ? withdraw(record, at, `${by} withdrew it${note ? `: ${note}` : '.'}`) : record;
  }

  // An agent may complete a denial as it would any command. That is no run.
  if (
    status === 'completed' &&
    stream === 'task' &&
    isReplyToAnswer &&
    delivery?.choice === 'deny'
  ) {
    return withDelivery(record, 'completed');
  }

  // Anyone can reveal that work ran, but only those involved can say that it came to nothing.
  const isWork = status === 'started' || status === 'completed';
  if (isWork ? isHuman(sender) && stream === 'task' : !isParty && !record.outcome) return record;

  const isProduction = event.unasked !== undefined;
  return reportRun(record, { status, by, at, note, announcement, isProduction });
}

/** A deploy began that is about no request. Only production is cause for an alarm. */
function hearUnasked(event: ReportEvent, find: Find): Change {
  const { id, thread, sender, at, status, stream, unasked } = event;
  if (status !== 'started' || stream !== 'deploy') return NO_CHANGE;

  const by = displayName(sender);
  const deploy = find(deployKey(thread));

  if (deploy && !deploy.erased && productionTargetIn(deploy) !== null) {
    return { records: [unapprovedStart(deploy, by, at)], links: [] };
  }
  if (unasked === undefined) return NO_CHANGE;

  const outcome = { status, by, at, note: event.note, starts: [`${stream} ${sender.key}`] };
  const notice = unapprovedStart(
    close(newRecord({ ...unasked, outcome }), 'proceeded', at),
    by,
    at,
  );
  const keys = [eventKey(id), ...executorKeys('deploy', thread, sender)];

  return { records: [notice], links: keys.map((key) => [key, notice.id]) };
}

function streamOf(event: RequestEvent): ReportEvent['stream'] {
  return event.type === 'report' ? event.stream : 'deploy';
}

function retryKey({ thread, sender, fingerprint }: AskEvent): string {
  return keyOf(RETRY_KEY_PREFIX, thread, sender.agentId ?? sender.key, fingerprint);
}

function executorKeys(stream: ReportEvent['stream'], thread: string, executor: Actor): string[] {
  return idsOf(executor).map((id) => keyOf(`${stream} by `, thread, id));
}

function askerKeys(thread: string, asker: Actor): string[] {
  return idsOf(asker).map((id) => keyOf('asked by ', thread, id));
}

function deployKey(thread: string): string {
  return keyOf('deploy in ', thread);
}

function keyOf(prefix: string, ...parts: string[]): string {
  return prefix + JSON.stringify(parts);
}

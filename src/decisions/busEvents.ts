import { type Actor, displayName, idsOf, isSameActor } from './actor.ts';
import { type BusAnswer, hearAnswer, type Rules } from './busAnswers.ts';
import { type BusReport, hearReport } from './busReports.ts';
import { asOf, close, newRecord, type RequestDraft, withdraw } from './lifecycle.ts';
import { isOpen, productionTargetIn, type RequestRecord, takesRetries } from './record.ts';
import { announcementOf, unapprovedStart } from './runs.ts';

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

interface ReportEvent extends EventBase, BusReport {
  type: 'report';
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
  const seenIn = lookUp(eventKey(event.id));
  if (seenIn && seenIn.delivery?.answerId !== event.id) return NO_CHANGE;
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
  const named = parent === undefined ? undefined : find(eventKey(parent));
  const replaced = (named && isOpen(named) && isSameActor(named.asker, sender) ? [named] : []).map(
    (old) => withdraw(old, at, 'Its asker replaced it.'),
  );

  if (earlier && takesRetries(earlier, at)) {
    const { deadline = null, copy = null } = draft;
    const renewed = isOpen(earlier) ? [{ ...earlier, deadline, copy }] : [];
    const records = [...replaced.filter((old) => old.id !== earlier.id), ...renewed];

    return { records, links: [[eventKey(id), earlier.id]] };
  }

  const record = asOf(newRecord(draft), at, guardrails);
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
    records: [...replaced, record],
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

/** A deploy began that is about no request. Only production is cause for an alarm. */
function hearUnasked(event: ReportEvent, find: Find): Change {
  const { id, thread, sender, at, status, stream, unasked } = event;
  if (status !== 'started' || stream !== 'deploy' || event.place === 'elsewhere') return NO_CHANGE;

  const by = displayName(sender);
  const deploy = find(deployKey(thread));

  if (deploy && !deploy.erased && productionTargetIn(deploy) !== null) {
    return { records: [unapprovedStart(deploy, by, at)], links: [[eventKey(id), deploy.id]] };
  }
  if (unasked === undefined) return NO_CHANGE;

  const outcome = { status, by, at, note: event.note, starts: [announcementOf(event)] };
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

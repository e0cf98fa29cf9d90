import type { Actor } from '../../src/decisions/actor.ts';
import type { RequestEvent } from '../../src/decisions/busEvents.ts';
import { masksIn } from '../../src/decisions/decision.ts';
import { EarlyEvents } from '../../src/decisions/earlyEvents.ts';
import { withRemark } from '../../src/decisions/lifecycle.ts';
import type { RequestRecord } from '../../src/decisions/record.ts';
import { keyedDigestOf } from '../../src/protocol/digest.ts';
import { contentOf } from '../../src/sources/graymatter/decisions/requestCard.ts';
import { requestEventOf } from '../../src/sources/graymatter/decisions/requestEvent.ts';
import { importEvents, REQUEST_TOPIC } from '../bus/log/insert.ts';
import type { Write } from '../db/database.ts';
import { backendName, type StoreDeps } from '../decisions/scope.ts';
import { RequestTransaction } from '../decisions/transaction.ts';
import { inBatches, type Step } from './importOnce.ts';
import type { OldEvent, OldJournal } from './journalFile.ts';

/** The old server handed its journal to whoever could read this topic. */
const topic = REQUEST_TOPIC;

export function journalSteps({ bus, heldAt, events }: OldJournal, own: StoreDeps): Step[] {
  const name = backendName(bus, heldAt);
  const deps = { ...own, backendNames: { graymatter: name }, now: () => heldAt ?? Date.now() };

  const named = identified(events);
  const logged = inBatches(named.map(({ input, at }) => [{ input, at }]));

  return [
    ...logged.map((batch) => (write: Write) => importEvents(write, name, batch)),
    ...inBatches(threadsOf(named)).map((batch) => (write: Write) => hearAll(write, batch, deps)),
  ];
}

/** With no hooks, so that nobody is notified of the past. */
async function hearAll(write: Write, events: OldEvent[], deps: StoreDeps): Promise<void> {
  const touched = new Set<string>();

  for (const event of events) {
    const then = new RequestTransaction(write, { ...deps, now: () => event.at }, []);
    const meaning = meaningOf(event, deps);

    for (const { id } of meaning ? await then.hear(meaning) : []) touched.add(id);
  }

  const requests = new RequestTransaction(write, deps, []);

  for (const id of touched) {
    const record = await requests.get(id);
    if (record) await requests.save({ ...withoutAlarms(record), version: -1 });
  }
}

function meaningOf({ input, at, oldDigest }: OldEvent, deps: StoreDeps): RequestEvent | undefined {
  const meaning = requestEventOf(input, at, deps.guardrails);

  switch (meaning?.type) {
    case 'answer':
      return { ...meaning, fromOldJournal: { sentAt: input.at } };

    case 'report':
      return { ...meaning, unasked: meaning.unasked && { ...meaning.unasked, topic } };

    case 'request': {
      const draft = { ...meaning.draft, topic };
      if (!draft.copy) return { ...meaning, draft };

      // Only the old digest can still tell apart two requests that differ in a secret.
      const content = masksIn(draft.card) > 0 ? oldDigest : contentOf(input);
      return { ...meaning, draft, fingerprint: keyedDigestOf(content, deps.secret.hashKey) };
    }

    default:
      return meaning;
  }
}

/** What would have sounded stays on the card. */
function withoutAlarms(record: RequestRecord): RequestRecord {
  return { ...record.alarms.map(({ text }) => text).reduce(withRemark, record), alarms: [] };
}

/** Fills in the agent of each instance, where any event gives it. */
function identified(events: OldEvent[]): OldEvent[] {
  const named = events.flatMap(({ input }) => [input.source, input.target ?? input.source]);
  const agents = new Map(named.flatMap(({ key, agentId }) => (agentId ? [[key, agentId]] : [])));
  const fill = (actor: Actor): Actor => ({
    ...actor,
    agentId: actor.agentId ?? agents.get(actor.key),
  });

  return events.map((event) => {
    const { source, target } = event.input;
    return {
      ...event,
      input: { ...event.input, source: fill(source), target: target && fill(target) },
    };
  });
}

/** Each thread's events, with a cause before its effects. An event joins its parent's thread. */
function threadsOf(events: OldEvent[]): Iterable<OldEvent[]> {
  const ids = new Set(events.map(({ input }) => input.id));
  const threadOfEvent = new Map<string, string>();
  const threads = new Map<string, OldEvent[]>();
  const early = new EarlyEvents<OldEvent>();

  for (const first of events) {
    const queue = [first];

    for (const event of queue) {
      const { id, parent = '' } = event.input;

      if (ids.has(parent) && parent !== id && !threadOfEvent.has(parent)) {
        early.hold(parent, event);
        continue;
      }

      const thread = threadOfEvent.get(parent) ?? event.input.thread;
      const members = threads.get(thread) ?? [];

      members.push(event);
      threads.set(thread, members);
      threadOfEvent.set(id, thread);
      queue.push(
        ...early.release(id).map((each) => ({ ...each, at: Math.max(each.at, event.at) })),
      );
    }
  }

  return threads.values();
}

import { isDeniedBy } from '../../../src/decisions/record.ts';
import { fields, parseJson } from '../../../src/protocol/json.ts';
import { unreadableEventOf } from '../../../src/sources/graymatter/decisions/requestEvent.ts';
import type { BusEvent, BusParty } from '../../../src/sources/graymatter/input.ts';
import type { Sql, Write } from '../../db/database.ts';
import { indexable, withoutNul } from '../../db/text.ts';
import { hearBusEvent } from '../../decisions/busRequests.ts';
import type { RequestStore } from '../../decisions/store.ts';
import { type Row, storedEvent } from './entry.ts';
import { type Added, chunksOf } from './insert.ts';
import { LogReader } from './reader.ts';

export interface RulesDeps {
  store: RequestStore;
  log: number;
  /** Under a held clock an event's own timestamp is its time. */
  isClockHeld: boolean;
}

/** Applies new entries to the stored requests, in the transaction that stores them. */
export async function applyRules(write: Write, added: Added[], deps: RulesDeps): Promise<void> {
  const { store, log, isClockHeld } = deps;
  const requests = store.within(write);
  const reader = new LogReader(write.sql, log);
  const released = new Set<string>();

  await noteAgents(write.sql, log, added.flatMap(partiesOf));

  /** The log is where an answer or a report waits for a parent that has not come yet. */
  async function hear(
    event: BusEvent,
    row: Row,
    body: string,
    cause: Row,
    notBefore = 0,
  ): Promise<void> {
    const at = Math.max(isClockHeld ? event.at : row.at, notBefore);
    const identified = await withAgentIds(write.sql, log, event);
    const heard = { event: identified, body, at, topic: row.topic, token: row.token };
    const records = await hearBusEvent(requests, heard, store.deps);

    if (records.some((record) => isDeniedBy(record, event.id)))
      await markRuling(write.sql, row, event);
    if (records.length === 0 && event.request?.ask === undefined) return;

    // Only those from before the cause were early, and a loop of parents must end.
    if (released.has(event.id)) return;
    released.add(event.id);

    for await (const child of reader.childrenOf(event.id, cause.seq)) {
      const early = storedEvent(child);
      if (early && !early.request) await hear(early, child, '', cause, at);
    }
  }

  for (const row of added) {
    const { input, body } = row.incoming;

    if (input?.kind === 'event' && !input.type.startsWith('presence.')) {
      await hear(input, row, body, row);
    }

    if (input?.kind === 'unreadable') {
      const notice = unreadableEventOf(input, row.at);
      if (notice.type === 'request') notice.draft.topic = row.topic;

      await requests.hear(notice);
    }
  }
}

/** A page cancels a task only for the denial that is the ruling, which it cannot work out itself. */
async function markRuling(sql: Sql, row: Row, event: BusEvent): Promise<void> {
  const input = { ...event, flags: [...(event.flags ?? []), 'ruling'] };
  row.entry = JSON.stringify({ ...fields(parseJson(row.entry ?? '{}')), input });

  await sql
    .updateTable('events')
    .set({ entry: row.entry })
    .where('log', '=', row.log)
    .where('seq', '=', row.seq)
    .execute();
}

function partiesOf({ incoming: { input } }: Added): BusParty[] {
  if (input?.kind === 'roster') return input.agents.map(({ party }) => party);
  return input?.kind === 'event' ? [input.source] : [];
}

async function noteAgents(sql: Sql, log: number, parties: BusParty[]): Promise<void> {
  const agents = new Map<string, string>();

  for (const { instance, key, agentId } of parties) {
    if (instance && agentId) agents.set(indexable(key), withoutNul(agentId));
  }

  for (const chunk of chunksOf([...agents])) {
    await sql
      .insertInto('instance_agents')
      .values(chunk.map(([instance, agent]) => ({ log, instance, agent })))
      .onConflict((conflict) =>
        conflict
          .columns(['log', 'instance'])
          .doUpdateSet(({ ref }) => ({ agent: ref('excluded.agent') }))
          .whereRef('instance_agents.agent', '!=', 'excluded.agent'),
      )
      .execute();
  }
}

async function withAgentIds(sql: Sql, log: number, event: BusEvent): Promise<BusEvent> {
  const source = await identifyParty(sql, log, event.source);
  return {
    ...event,
    source,
    target: event.target && (await identifyParty(sql, log, event.target)),
  };
}

/** Adds its agent's id, or a barred agent could hide behind the id of one of its instances. */
export async function identifyParty(sql: Sql, log: number, party: BusParty): Promise<BusParty> {
  if (party.agentId !== undefined) return party;

  const known = await sql
    .selectFrom('instance_agents')
    .select('agent')
    .where('log', '=', log)
    .where('instance', '=', indexable(party.key))
    .executeTakeFirst();

  return known ? { ...party, agentId: known.agent } : party;
}

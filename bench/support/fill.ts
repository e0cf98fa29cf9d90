import { sql as raw } from 'kysely';
import * as v from 'valibot';
import type { Database } from '../../server/db/database.ts';
import { columnsOf, readRecord } from '../../server/decisions/rows.ts';
import { eventOf } from '../feeder/traffic.ts';
import type { Deck } from './deck.ts';
import { sized } from './sizes.ts';

/* Sending it all would take many minutes, so a little is sent, and copied within the database. */

/** More than a new browser is given, so that all it sees came in the usual way. */
const SENT = sized(10_000, 1000);

const DECISIONS_AT_ONCE = 200;

export async function fill(deck: Deck, events: number, decisions: number): Promise<void> {
  const database = await deck.open();

  try {
    await sendEvents(deck, 0);
    await copyEvents(database, events);
    await sendEvents(deck, SENT);

    const asked = await deck.asAgent('v1/requests', {
      id: 'model',
      title: titleOf(0),
      command: 'make deploy',
      reason: 'The release is ready.',
    });
    const { revision } = v.parse(v.object({ revision: v.string() }), asked);

    await deck.asOwner('v1/requests/model/votes', {
      choice: 'deny',
      reason: 'Not today',
      revision,
    });
    await copyDecision(database, decisions);

    // PostgreSQL would do this by itself within a minute or so.
    if (database.kind === 'postgres') await raw`vacuum analyze`.execute(database.sql);
  } finally {
    await database.close();
  }
}

function titleOf(index: number): string {
  return `Deploy ${['storefront', 'billing', 'search', 'gateway'][index % 4]} build ${index} to zone-${index % 500}`;
}

async function sendEvents(deck: Deck, firstSerial: number): Promise<void> {
  for (let start = firstSerial; start < firstSerial + SENT; start += 1000) {
    const batch = Array.from({ length: 1000 }, (_, index) =>
      eventOf({ kind: 'mixed', agents: sized(1000, 10) }, start + index, index),
    );
    await deck.asAgent('v1/events', batch);
  }
}

async function copyEvents(database: Database, count: number): Promise<void> {
  for (let copied = 0; copied < count; ) {
    copied += await database.write(async ({ sql }) => {
      const { head } = await sql.selectFrom('logs').select('head').executeTakeFirstOrThrow();

      const { numAffectedRows } = await raw`
        insert into events (log, seq, at, topic, id, thread, token, bytes, entry)
        select log, seq + ${head}, at, topic, id || ${`-${head}`}, thread, token, bytes, entry
        from events where log = 1 and seq <= ${SENT} and slot is null`.execute(sql);

      await sql
        .updateTable('logs')
        .set({ head: head + SENT })
        .execute();
      return Number(numAffectedRows);
    });
  }
}

async function copyDecision(database: Database, count: number): Promise<void> {
  const row = await database.sql.selectFrom('requests').selectAll().executeTakeFirstOrThrow();
  const model = readRecord(row);

  for (let start = 0; start < count; start += DECISIONS_AT_ONCE) {
    await database.write(async ({ sql }) => {
      const { version: newest } = await sql
        .selectFrom('requests')
        .select('version')
        .orderBy('version', 'desc')
        .limit(1)
        .executeTakeFirstOrThrow();

      const rows = Array.from({ length: DECISIONS_AT_ONCE }, (_, offset) => {
        const index = start + offset;
        const id = crypto.randomUUID();
        const closedAt = model.arrivedAt - (count - index) * 60_000;
        const card = { ...model.card, title: titleOf(index) };
        const record = {
          ...model,
          id,
          thread: id,
          card,
          closedAt,
          delivery: null,
          version: newest + offset + 1,
        };

        return { ...columnsOf(record, Date.now()), backend: row.backend };
      });

      await sql.insertInto('requests').values(rows).execute();
    });
  }
}

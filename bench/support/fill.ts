import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql as raw } from 'kysely';
import * as v from 'valibot';
import { importEvents } from '../../server/bus/log/insert.ts';
import type { Database } from '../../server/db/database.ts';
import { columnsOf, readRecord } from '../../server/decisions/rows.ts';
import type { BusEvent } from '../../src/sources/graymatter/input.ts';
import { readBody } from '../../src/sources/graymatter/link/frames.ts';
import { eventOf, type Load } from '../feeder/traffic.ts';
import type { Deck } from './deck.ts';
import { sized } from './sizes.ts';

/* Most of it is written straight into the database, with the times of a month's work. */

/** More than a new browser is given, so that all it sees came in the usual way. */
const SENT = sized(10_000, 1000);

const LOAD: Load = { kind: 'mixed', agents: sized(1000, 10) };
const SPAN_MS = 25 * 86_400_000;

const EVENTS_AT_ONCE = 5000;
const DECISIONS_AT_ONCE = 200;

/** Resolves with the id of the oldest event, once the server has indexed the log. */
export async function fill(deck: Deck, events: number, decisions: number): Promise<string> {
  const database = await deck.open();

  try {
    const { oldest, serial } = await storeEvents(database, events);
    await sendEvents(deck, serial);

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

    await untilIndexed(database);

    // PostgreSQL would do this by itself within a minute or so.
    if (database.kind === 'postgres') await raw`vacuum analyze`.execute(database.sql);

    return oldest;
  } finally {
    await database.close();
  }
}

function titleOf(index: number): string {
  return `Deploy ${['storefront', 'billing', 'search', 'gateway'][index % 4]} build ${index} to zone-${index % 500}`;
}

async function sendEvents(deck: Deck, firstSerial: number): Promise<void> {
  for (let start = firstSerial; start < firstSerial + SENT; start += 1000) {
    const batch = Array.from({ length: 1000 }, (_, index) => eventOf(LOAD, start + index, index));
    await deck.asAgent('v1/events', batch);
  }
}

/** No two are alike, or an index of them would be too small. None is a heartbeat, which would not stay. */
async function storeEvents(
  database: Database,
  count: number,
): Promise<{ oldest: string; serial: number }> {
  const { backend } = await database.sql
    .selectFrom('logs')
    .select('backend')
    .executeTakeFirstOrThrow();
  const firstAt = Date.now() - SPAN_MS;
  let oldest = '';
  let serial = 0;

  for (let stored = 0; stored < count; ) {
    const batch: { input: BusEvent; at: number }[] = [];

    while (batch.length < EVENTS_AT_ONCE && stored < count) {
      const event = eventOf(LOAD, serial++, 0);
      if (event.type === 'swarm.presence.heartbeat') continue;

      const at = Math.round(firstAt + (SPAN_MS * stored++) / count);
      const { input } = readBody(JSON.stringify({ ...event, timestamp: new Date(at) }), at);
      assert.ok(input?.kind === 'event');

      oldest ||= input.id;
      batch.push({ input, at });
    }

    await database.write((write) => importEvents(write, backend, batch));
  }

  return { oldest, serial };
}

async function untilIndexed({ sql }: Database): Promise<void> {
  const { head } = await sql.selectFrom('logs').select('head').executeTakeFirstOrThrow();
  const summaries = sql.selectFrom('event_summaries').select('last_seq');

  while (!(await summaries.where('last_seq', '>', head - 1000).executeTakeFirst()))
    await sleep(500);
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

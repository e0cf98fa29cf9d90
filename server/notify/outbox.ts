import { randomUUID } from 'node:crypto';
import { sourceOf } from '../../src/decisions/decision.ts';
import type { RequestRecord } from '../../src/decisions/record.ts';
import type { Write } from '../db/database.ts';
import type { Tables } from '../db/tables.ts';
import { backendOf, ownBackends, type StoreDeps } from '../decisions/scope.ts';
import type { SaveHook } from '../decisions/transaction.ts';
import { eventsIn, type NotifyEvent, remindAt } from './events.ts';

/* The outbox runs on the wall clock, even where the console's clock is held still. */

/** A message is given up after this long, and so is a recipient that no server has sent to. */
const KEEP_MS = 24 * 3_600_000;

/** Queues messages in the transaction that stores a change, so that neither is without the other. */
export function queueMessages(deps: StoreDeps): SaveHook {
  return async (write, record, before) => {
    const backend = backendOf(sourceOf(record), deps);

    if (before && remindAt(before) !== remindAt(record)) {
      await moveReminder(write, backend, record, reminderTime(record, deps));
    }

    for (const event of eventsIn(record, before)) {
      for (const recipient of await recipientsOf(write, backend, event)) {
        await write.sql
          .insertInto('outbox')
          .values({ ...messageRow(event, record, deps), id: `msg_${randomUUID()}`, recipient })
          .execute();

        write.changed('outbox');
      }
    }
  };
}

export function messageRow(
  event: NotifyEvent,
  record: RequestRecord,
  deps: StoreDeps,
): Omit<Tables['outbox'], 'id' | 'recipient'> {
  const backend = backendOf(sourceOf(record), deps);
  const at = event === 'reminder' ? reminderTime(record, deps) : Date.now();

  return { backend, request_id: record.id, event, made_at: at, due_at: at, attempts: 0 };
}

function reminderTime(record: RequestRecord, { now }: StoreDeps): number {
  return Date.now() + Math.max((remindAt(record) ?? 0) - now(), 0);
}

/** Signs a recipient up for this server's requests, for a day. */
export function subscribe(deps: StoreDeps, id: string, wanted: NotifyEvent[]): Promise<void> {
  const fresh = { events: wanted.join(','), seen_at: Date.now() };

  return deps.database.write(async ({ sql }) => {
    await sql
      .insertInto('recipients')
      .values(ownBackends(deps).map((backend) => ({ id, backend, ...fresh })))
      .onConflict((conflict) => conflict.columns(['backend', 'id']).doUpdateSet(fresh))
      .execute();
  });
}

export function dropStale({ database }: StoreDeps): Promise<void> {
  const before = Date.now() - KEEP_MS;

  return database.write(async ({ sql }) => {
    await sql.deleteFrom('recipients').where('seen_at', '<', before).execute();
    await sql.deleteFrom('outbox').where('made_at', '<', before).execute();
  });
}

async function recipientsOf(
  { sql }: Write,
  backend: string,
  event: NotifyEvent,
): Promise<string[]> {
  const recipients = await sql
    .selectFrom('recipients')
    .select(['id', 'events'])
    .where('backend', '=', backend)
    .execute();

  return recipients.filter(({ events }) => events.split(',').includes(event)).map(({ id }) => id);
}

/** A retry moves the deadline, and an answer ends the need. One that was sent is not sent again. */
async function moveReminder(
  { sql }: Write,
  backend: string,
  record: RequestRecord,
  at: number,
): Promise<void> {
  const pending = sql
    .selectFrom('outbox')
    .select('id')
    .where('request_id', '=', record.id)
    .where('backend', '=', backend)
    .where('event', '=', 'reminder');

  if (remindAt(record) === null) {
    await sql.deleteFrom('outbox').where('id', 'in', pending).execute();
    return;
  }

  await sql
    .updateTable('outbox')
    .set({ made_at: at, due_at: at })
    .where('id', 'in', pending.where('attempts', '=', 0))
    .execute();
}

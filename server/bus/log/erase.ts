import { eventKey } from '../../../src/decisions/busEvents.ts';
import { list, parseJson, text } from '../../../src/protocol/json.ts';
import type { Write } from '../../db/database.ts';
import { indexable } from '../../db/text.ts';
import { dropSummaries } from '../search/stretch.ts';
import { isInLog } from './entry.ts';

const EVENT_KEY_PREFIX = eventKey('').replace(/\[.*/, '');

/**
 * Empties the entries of a request: its copies, its answers, and all that name one of those as their
 * parent. Their ids stay, so that a repeat is not stored again.
 */
export async function eraseEventsOf({ sql }: Write, log: number, requestId: string): Promise<void> {
  const keys = await sql
    .selectFrom('request_keys')
    .select('key')
    .where('request_id', '=', requestId)
    .execute();

  const ids = new Set([requestId, ...keys.flatMap(({ key }) => eventIdIn(key) ?? [])]);

  // A set that is added to while it is gone through gives the new members too.
  for (const id of ids) {
    for (const column of ['id', 'parent'] as const) {
      const erased = await sql
        .updateTable('events')
        .set({ entry: null, sealed: null, sealed_until: null, slot: null, thread: null })
        .where(column, '=', indexable(id))
        .where(isInLog(log))
        // One that replaced this request is a request of its own.
        .$if(column === 'parent', (update) =>
          update.where('id', 'not in', sql.selectFrom('requests').select('id')),
        )
        .returning(['id', 'seq'])
        .execute();

      for (const row of erased) {
        if (row.id !== null) ids.add(row.id);
        await dropSummaries(sql, log, { first: row.seq, last: row.seq });
      }
    }
  }
}

function eventIdIn(key: string): string | undefined {
  if (!key.startsWith(EVENT_KEY_PREFIX)) return undefined;
  return text(list(parseJson(key.slice(EVENT_KEY_PREFIX.length)))[0]);
}

import { BLANK_REQUEST } from '../model/decisionRow.ts';
import { newRecord } from './lifecycle.ts';
import type { RequestRecord } from './record.ts';

/** The marker that stays: that there was a request, when, how it ended, and who erased it. */
export function erase(record: RequestRecord, erased: { by: string; at: number }): RequestRecord {
  if (record.erased) return record;

  const { id, origin, thread, kind, state, askedAt, arrivedAt, closedAt, topic, token } = record;
  const card = { ...BLANK_REQUEST, title: 'Erased request', asker: { name: 'Erased' } };

  return newRecord({
    ...{ id, origin, thread, kind, state, askedAt, arrivedAt, closedAt, topic, token },
    card,
    asker: { key: '' },
    erased,
  });
}

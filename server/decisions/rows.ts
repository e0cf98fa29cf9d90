import * as v from 'valibot';
import { decisionOf } from '../../src/decisions/decision.ts';
import { deployedTo } from '../../src/decisions/deploys.ts';
import { dueAt } from '../../src/decisions/lifecycle.ts';
import {
  isOpen,
  type RequestRecord,
  recordSchema,
  standingAlarm,
} from '../../src/decisions/record.ts';
import { searchTextOf } from '../../src/decisions/search.ts';
import type { Tables } from '../db/tables.ts';
import { indexable, withoutNul } from '../db/text.ts';

const storedSchema = v.pipe(v.string(), v.parseJson(), recordSchema);

export function readRecord(row: { record: string }): RequestRecord {
  return v.parse(storedSchema, row.record);
}

export function columnsOf(
  record: RequestRecord,
  now: number,
): Omit<Tables['requests'], 'backend' | 'original'> {
  const { id, version, thread, state, token, closedAt, arrivedAt } = record;
  const due = dueAt(record, now);
  const environment = deployedTo(record);
  const isActive = isOpen(record) || standingAlarm(record) || due !== null;

  return {
    id,
    version,
    thread: indexable(thread),
    state,
    token,
    open: isOpen(record) ? 1 : 0,
    active: isActive ? 1 : 0,
    due_at: due === null ? null : Math.ceil(due),
    sorted_at: Math.round(closedAt ?? arrivedAt),
    deployed_to: environment && indexable(environment),
    search: withoutNul(searchTextOf(decisionOf(record, now))),
    record: JSON.stringify(record),
  };
}

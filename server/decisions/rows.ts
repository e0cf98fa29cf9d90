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

/** PostgreSQL refuses an index entry of more than about 2,700 bytes. */
const MAX_ENVIRONMENT_LENGTH = 200;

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
    thread: withoutNul(thread),
    state,
    token,
    open: isOpen(record) ? 1 : 0,
    active: isActive ? 1 : 0,
    due_at: due === null ? null : Math.ceil(due),
    sorted_at: Math.round(closedAt ?? arrivedAt),
    deployed_to: environment && withoutNul(environment).slice(0, MAX_ENVIRONMENT_LENGTH),
    search: withoutNul(searchTextOf(decisionOf(record, now))),
    record: JSON.stringify(record),
  };
}

/** A database's text ends at a NUL, or is refused for holding one. */
export function withoutNul(text: string): string {
  return text.replaceAll('\0', ' ');
}

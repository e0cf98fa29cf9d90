import { isOpen, type RequestRecord } from '../../../src/decisions/record.ts';
import type { RequestStore } from '../../decisions/store.ts';

const NOT_LISTENING =
  'The server was not listening for part of this request’s life. It may have been answered, withdrawn or run.';

const RECORDS_AT_ONCE = 100;

/** Says so on each request that was open during a gap. */
export async function doubtOpenRequests(store: RequestStore, gapEnd: number): Promise<void> {
  const needsDoubt = (record: RequestRecord): boolean =>
    record.origin === 'bus' &&
    isOpen(record) &&
    record.arrivedAt <= gapEnd &&
    !record.doubts.includes(NOT_LISTENING);

  const ids: string[] = [];

  for await (const record of store.changedAfter('graymatter', 0, { activeOnly: true })) {
    if (needsDoubt(record)) ids.push(record.id);
  }

  while (ids.length > 0) {
    await store.change(async (requests) => {
      for (const id of ids.splice(0, RECORDS_AT_ONCE)) {
        const record = await requests.get(id);

        if (record && needsDoubt(record)) {
          await requests.save({ ...record, doubts: [...record.doubts, NOT_LISTENING] });
        }
      }
    });

    await new Promise(setImmediate);
  }
}

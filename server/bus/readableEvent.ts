import type { BusEvent } from '../../src/sources/graymatter/input.ts';
import type { Person } from '../access/caller.ts';
import { ApiError } from '../apiError.ts';
import { type EventBus, includesTopic } from './eventBus.ts';
import { type Row, storedEvent } from './log/entry.ts';

/** Throws the same 404 for an event that is not held and for one that this person may not read. */
export async function readableEvent(
  bus: EventBus,
  person: Person,
  id: string,
): Promise<{ row: Row; event: BusEvent }> {
  const topics = await bus.topicsFor(person);
  const row = await bus.log.reader.byId(id);
  const event = row && includesTopic(topics, row.topic) ? storedEvent(row) : undefined;

  if (row && event) return { row, event };
  throw new ApiError(404, 'This server does not hold that event, or your sign-in may not read it.');
}

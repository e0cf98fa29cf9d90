import type { Item } from '../../../model/item.ts';
import type { Table } from '../../../model/table.ts';

/** Reading a thread again mostly gives the same rows, and those should not be redrawn. */
export function putIfChanged<Row extends Item>(table: Table<Row>, row: Row): void {
  if (JSON.stringify(table.get(row.key)) !== JSON.stringify(row)) table.put(row);
}

/** Swaps one thread's rows in a table for its new ones. */
export function replaceRows<Row extends Item & { thread: string | null }>(
  table: Table<Row>,
  rootId: string,
  before: Row[] = [],
  after: Row[] = [],
): void {
  const kept = new Set(after.map((row) => row.key));

  // A question that has moved to another thread is now that thread's to remove.
  for (const { key } of before) {
    if (!kept.has(key) && table.get(key)?.thread === rootId) table.remove(key);
  }
  for (const row of after) putIfChanged(table, row);
}

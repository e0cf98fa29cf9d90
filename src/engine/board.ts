import { type Board, createTables, TABLE_NAMES } from '../model/board.ts';
import type { SourceId } from '../model/item.ts';
import { ActivityLog } from './activity/log.ts';

/** A board whose activity can be searched. */
export interface EngineBoard extends Board {
  activity: ActivityLog;
}

export function createBoard(evicted: Board['evicted']): EngineBoard {
  const activity = new ActivityLog((source) => evicted(source, 'events', 1));
  return { ...createTables(), activity, evicted };
}

/** Removes all that one source's reducer wrote. */
export function clearSource(board: EngineBoard, source: SourceId): void {
  for (const name of TABLE_NAMES.filter((each) => each !== 'links')) {
    const table = board[name];

    for (const row of table.all()) {
      if (row.source === source) table.remove(row.key);
    }
  }

  board.activity.forget(source);
}

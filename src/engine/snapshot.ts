import { TABLE_NAMES, type TableName, type Tables } from '../model/board.ts';
import { createBoard, type EngineBoard } from './board.ts';

/** A board as it stands, which later changes leave alone. Rows and events are shared, not copied. */
export function snapshotOf(live: EngineBoard): EngineBoard {
  const board = createBoard(() => {});

  for (const name of TABLE_NAMES) copyTable(live, board, name);
  board.activity.copyFrom(live.activity);

  return board;
}

function copyTable<Name extends TableName>(from: Tables, to: Tables, name: Name): void {
  for (const row of from[name].all()) to[name].put(row);
}

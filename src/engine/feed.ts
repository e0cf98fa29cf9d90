import type { ActivityQuery } from '../model/activity.ts';
import type { Rows, TableName, Tables } from '../model/board.ts';
import { Search } from './activity/search.ts';
import type { EngineBoard } from './board.ts';
import { Pacer } from './pacer.ts';
import type { Patch, Patches, Update } from './protocol.ts';

/** Past this many changes beyond its size, a table is cheaper to send whole. */
const SPARE_CHANGES = 1000;

const PACED_EVERY_MS = 250;

interface TableWatch {
  /** Null when the whole table must be sent. */
  changed: Set<string> | null;
  isPaced: boolean;
  isDue: boolean;
  unsubscribe: () => void;
}

interface ActivityWatch {
  query: ActivityQuery;
  search: Search;
  changed: boolean;
}

/**
 * What one tab shows of one board. It remembers which rows changed, not the changes, so a slow or
 * frozen tab costs bounded memory and receives only the newest state.
 */
export class Feed {
  readonly #tables = new Map<TableName, TableWatch>();
  readonly #queries = new Map<string, ActivityWatch>();
  readonly #onChange: () => void;
  #board: EngineBoard;

  constructor(board: EngineBoard, onChange: () => void) {
    this.#board = board;
    this.#onChange = onChange;
  }

  get board(): EngineBoard {
    return this.#board;
  }

  /** Moves every watch to another board. */
  show(board: EngineBoard): void {
    const tables = [...this.#tables];
    const queries = [...this.#queries];

    this.close();
    this.#board = board;

    for (const [name, { isPaced }] of tables) this.watch(name, isPaced);
    for (const [id, { query }] of queries) this.query(id, query);
  }

  /** Starts to send a table, or changes its pace. One that is paced goes four times a second. */
  watch(name: TableName, isPaced: boolean): void {
    const watch = this.#tables.get(name) ?? this.#follow(name);

    watch.isPaced = isPaced;
    this.#tables.set(name, watch);
    this.#announce(watch);
  }

  unwatch(name: TableName): void {
    this.#tables.get(name)?.unsubscribe();
    this.#tables.delete(name);
  }

  query(id: string, query: ActivityQuery): void {
    const known = this.#queries.get(id);

    if (known?.search.serves(query)) {
      known.query = query;
      known.changed = true;
    } else {
      this.unquery(id);
      this.#queries.set(id, this.#search(query));
    }

    this.#onChange();
  }

  unquery(id: string): void {
    this.#queries.get(id)?.search.close();
    this.#queries.delete(id);
  }

  /** A histogram of the last so many minutes moves on even when no event comes. */
  clockMoved(): void {
    for (const watch of this.#queries.values()) {
      if (watch.query.histogram?.lastMs === undefined) continue;

      watch.changed = true;
      this.#onChange();
    }
  }

  hasChanged(name: TableName): boolean {
    const watch = this.#tables.get(name);
    return watch !== undefined && watch.changed?.size !== 0;
  }

  /**
   * What has changed since the last call, or null if nothing has. Until the journals are restored
   * that is only the links: an empty table would pass for the truth.
   */
  take(now: number, isRestored: boolean): Update | null {
    const update: Update = { tables: {}, windows: new Map() };

    for (const [name, watch] of this.#tables) {
      if (!watch.isDue || watch.changed?.size === 0 || !(isRestored || name === 'links')) continue;

      addPatch(update.tables, this.#board, name, watch.changed);
      watch.changed = new Set();
      watch.isDue = !watch.isPaced;
    }

    for (const [id, watch] of isRestored ? this.#queries : []) {
      if (watch.changed) update.windows.set(id, watch.search.window(watch.query, now));
      watch.changed = false;
    }

    return update.windows.size + Object.keys(update.tables).length > 0 ? update : null;
  }

  close(): void {
    for (const name of this.#tables.keys()) this.unwatch(name);
    for (const id of this.#queries.keys()) this.unquery(id);
  }

  #follow(name: TableName): TableWatch {
    const table = this.#board[name];
    const pacer = new Pacer(PACED_EVERY_MS, () => this.#announce(watch));

    const watch: TableWatch = {
      changed: null,
      isPaced: false,
      isDue: true,
      unsubscribe: table.subscribe((key) => {
        const size = watch.changed?.add(key).size ?? 0;
        if (size > table.size + SPARE_CHANGES) watch.changed = null;

        if (watch.isDue) this.#onChange();
        else pacer.request();
      }),
    };

    return watch;
  }

  #announce(watch: TableWatch): void {
    watch.isDue = true;
    this.#onChange();
  }

  #search(query: ActivityQuery): ActivityWatch {
    const others = [...this.#queries.values()].map(({ search }) => search);

    const changed = (): void => {
      watch.changed = true;
      this.#onChange();
    };

    const search = new Search(this.#board.activity, query, changed, others);
    const watch: ActivityWatch = { query, search, changed: true };
    return watch;
  }
}

function addPatch<Name extends TableName>(
  patches: Patches<Name>,
  tables: Tables,
  name: Name,
  changed: Set<string> | null,
): void {
  const table = tables[name];
  const patch: Patch<Rows[Name]> = { whole: changed === null, put: [], removed: [] };

  if (changed === null) patch.put = table.all();

  for (const key of changed ?? []) {
    const row = table.get(key);

    if (row) patch.put.push(row);
    else patch.removed.push(key);
  }

  patches[name] = patch;
}

import { createStore, type StoreApi } from 'zustand/vanilla';
import type { Patch, Update, ViewMode } from '../engine/client.ts';
import type { ActivityWindow } from '../model/activity.ts';
import { type Rows, TABLE_NAMES, type TableName } from '../model/board.ts';
import type { Item } from '../model/item.ts';
import { engine } from './connection.ts';

/** Moving between views that share a table should not fetch it again. */
const LINGER_MS = 3000;

export interface TableState<Row> {
  /** Changed in place, so that a patch costs what it holds. `version` says when. */
  rows: Map<string, Row>;
  version: number;
  loaded: boolean;
}

function emptyTable<Row>(): TableState<Row> {
  return { rows: new Map(), version: 0, loaded: false };
}

/** The page's copy of one table. The engine sends it only while something here holds it. */
export class TableMirror<Row extends Item> {
  readonly store: StoreApi<TableState<Row>> = createStore(emptyTable<Row>);
  readonly mode: ViewMode;
  readonly #name: TableName;
  readonly #holders = new Set<{ isPaced: boolean }>();
  /** What the engine was last told. Null while it does not send this table. */
  #isPaced: boolean | null = null;
  #lingering: ReturnType<typeof setTimeout> | null = null;

  constructor(mode: ViewMode, name: TableName) {
    this.mode = mode;
    this.#name = name;
  }

  /** While every holder is paced, the engine need not wake the page for each change. */
  hold(isPaced = false): () => void {
    const holder = { isPaced };
    if (this.#lingering !== null) clearTimeout(this.#lingering);

    this.#lingering = null;
    this.#holders.add(holder);
    this.#setPace();

    return () => {
      this.#holders.delete(holder);
      this.#setPace();
      if (this.#holders.size === 0) this.#lingering = setTimeout(() => this.#release(), LINGER_MS);
    };
  }

  apply({ whole, put, removed }: Patch<Row>): void {
    const { rows, version, loaded } = this.store.getState();

    // A patch that was on its way when the table was released.
    if (this.#isPaced === null || !(loaded || whole)) return;

    if (whole) rows.clear();
    for (const row of put) rows.set(row.key, row);
    for (const key of removed) rows.delete(key);

    this.store.setState({ version: version + 1, loaded: true });
  }

  #setPace(): void {
    const isPaced = [...this.#holders].every((holder) => holder.isPaced);

    if (isPaced !== this.#isPaced) void engine().watch(this.mode, this.#name, isPaced);
    this.#isPaced = isPaced;
  }

  #release(): void {
    this.#lingering = null;
    this.#isPaced = null;
    void engine().unwatch(this.mode, this.#name);
    this.store.setState(emptyTable<Row>());
  }
}

type TableMirrors = { [Name in TableName]: TableMirror<Rows[Name]> };

interface Mirror {
  tables: TableMirrors;
  windowListeners: Map<string, (window: ActivityWindow) => void>;
}

function createMirror(mode: ViewMode): Mirror {
  return {
    tables: {
      links: new TableMirror(mode, 'links'),
      agents: new TableMirror(mode, 'agents'),
      topologies: new TableMirror(mode, 'topologies'),
      tasks: new TableMirror(mode, 'tasks'),
      decisions: new TableMirror(mode, 'decisions'),
      sessions: new TableMirror(mode, 'sessions'),
      threads: new TableMirror(mode, 'threads'),
      notes: new TableMirror(mode, 'notes'),
      profiles: new TableMirror(mode, 'profiles'),
      threadSettings: new TableMirror(mode, 'threadSettings'),
    },
    windowListeners: new Map(),
  };
}

export const mirrors: Record<ViewMode, Mirror> = {
  live: createMirror('live'),
  past: createMirror('past'),
};

export function applyUpdate(mode: ViewMode, update: Update): void {
  const { tables, windowListeners } = mirrors[mode];

  function applyPatch<Name extends TableName>(name: Name): void {
    const patch = update.tables[name];
    if (patch) tables[name].apply(patch);
  }

  TABLE_NAMES.forEach(applyPatch);
  for (const [id, window] of update.windows) windowListeners.get(id)?.(window);
}

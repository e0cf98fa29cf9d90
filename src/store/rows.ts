import { useEffect, useMemo, useSyncExternalStore } from 'react';
import { useStore } from 'zustand';
import type { ViewMode } from '../engine/client.ts';
import type { Rows, TableName } from '../model/board.ts';
import type { Item, SourceId } from '../model/item.ts';
import type { Link } from '../model/link.ts';
import { mirrors, type TableMirror } from './mirror.ts';
import { useViewMode } from './travel.ts';

/** Sorting 10,000 rows costs several frames, so a paced live table that long waits 1.5 s. */
const WAIT_MS_A_ROW = 0.15;

export interface RowsOptions {
  /**
   * Render at most this often. A long list sorts and counts at this pace, while each of its
   * mounted rows follows its own item at once through `useRow`.
   */
  everyMs?: number;
}

/** Every row of a table, in no particular order. The array is new only when something changed. */
export function useRows<Name extends TableName>(name: Name, options?: RowsOptions): Rows[Name][] {
  return useAllRows(useViewMode(), name, options);
}

/** As `useRows`, but ignores time travel. */
export function useLiveRows<Name extends TableName>(
  name: Name,
  options?: RowsOptions,
): Rows[Name][] {
  return useAllRows('live', name, options);
}

/** One row. Changes to other rows cause no render. */
export function useRow<Name extends TableName>(
  name: Name,
  key: string | null | undefined,
): Rows[Name] | undefined {
  const { store } = useMirror(useViewMode(), name, key == null);
  return useStore(store, (table) => (key == null ? undefined : table.rows.get(key)));
}

/** False until the engine has sent the table: an empty list means nothing before that. */
export function useLoaded(name: TableName): boolean {
  const { store } = useMirror<TableName>(useViewMode(), name, true);
  return useSyncExternalStore(store.subscribe, () => store.getState().loaded);
}

/** Undefined for a source that is not configured. It changes about once a second. */
export function useLink(source: SourceId): Link | undefined {
  return useRow('links', source);
}

function useMirror<Name extends TableName>(
  mode: ViewMode,
  name: Name,
  isPaced: boolean,
): TableMirror<Rows[Name]> {
  const mirror = mirrors[mode].tables[name];
  useEffect(() => mirror.hold(isPaced), [mirror, isPaced]);

  return mirror;
}

function useAllRows<Name extends TableName>(
  mode: ViewMode,
  name: Name,
  { everyMs = 0 }: RowsOptions = {},
): Rows[Name][] {
  const mirror = useMirror(mode, name, everyMs > 0);
  const { subscribe, read } = useMemo(() => pacedRows(mirror, everyMs), [mirror, everyMs]);
  return useSyncExternalStore(subscribe, read);
}

interface PacedRows<Row> {
  subscribe: (notify: () => void) => () => void;
  read: () => Row[];
}

function pacedRows<Row extends Item>(
  { store, mode }: TableMirror<Row>,
  everyMs: number,
): PacedRows<Row> {
  let taken = store.getState();
  let takenAt = -Infinity;
  let rows = [...taken.rows.values()];

  function subscribe(notify: () => void): () => void {
    let timer: ReturnType<typeof setTimeout> | undefined;

    function take(): void {
      timer = undefined;
      if (store.getState() === taken) return;

      taken = store.getState();
      takenAt = performance.now();
      rows = [...taken.rows.values()];
      notify();
    }

    const unsubscribe = store.subscribe(() => {
      const longerMs = everyMs > 0 && mode === 'live' ? rows.length * WAIT_MS_A_ROW : 0;
      const waitMs = takenAt + Math.max(everyMs, longerMs) - performance.now();

      if (waitMs <= 0) take();
      else timer ??= setTimeout(take, waitMs);
    });

    take();

    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }

  return { subscribe, read: () => rows };
}

import { create } from 'zustand';
import type { StorageStatus } from '../engine/client.ts';
import { engine } from './connection.ts';

/** How much the browser's journal holds, and whether it is being kept. */
export const useStorageStatus = create<StorageStatus>(() => ({
  entries: 0,
  characters: 0,
  oldestAt: null,
  unreadable: 0,
  problem: null,
}));

export function eraseJournals(): Promise<void> {
  return engine().eraseJournals();
}

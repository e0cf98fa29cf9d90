import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { createContext, useContext } from 'react';
import { keyOf } from '../../model/item.ts';
import { isCurrent } from '../../model/link.ts';
import type { Note, SettingChange, Thread, ThreadSettings } from '../../model/thread.ts';
import { act, type Done } from '../../store/actions.ts';
import { useLink, useLoaded, useRow, useRows } from '../../store/rows.ts';
import { useViewMode } from '../../store/travel.ts';

/** Lists are sorted and counted at this pace. Each mounted note follows its own row at once. */
export const PACED = { everyMs: 250 };

export const SettingsContext = createContext<ThreadSettings | null>(null);

export function useThreadSettings(): ThreadSettings {
  const settings = useContext(SettingsContext);
  if (!settings) throw new Error('Thread settings are available only inside the Threads view.');

  return settings;
}

export function useChangeSetting(): UseMutationResult<Done, Error, SettingChange> {
  const past = useViewMode() === 'past';

  return useMutation({
    async mutationFn(change: SettingChange) {
      if (past) throw new Error('Return to the present to change this.');
      return act('didactyl', { type: 'change-thread-setting', change });
    },
  });
}

/** Only then does something's absence from the table mean that no relay has served it. */
export function useAllRead(table: 'notes' | 'threads'): boolean {
  const loaded = useLoaded(table);
  return isCurrent(useLink('didactyl')) && loaded;
}

export function useNote(id: string | null): Note | undefined {
  return useRow('notes', id && keyOf('didactyl', id));
}

export function useThread(id: string | null): Thread | undefined {
  return useRow('threads', id && keyOf('didactyl', id));
}

/** Whether the viewer's roster notes count: those of an admin and of the top-level thread's author do. */
export function useKeepsRoster(thread: Thread | undefined): boolean {
  const { viewer, admins } = useThreadSettings();
  const top = useThread(thread?.familyId ?? null);

  return (
    thread?.policy === 'roster' &&
    viewer !== null &&
    (viewer === top?.author || admins.includes(viewer))
  );
}

export const useAllNotes = (): Note[] => useRows('notes', PACED);
export const useAllThreads = (): Thread[] => useRows('threads', PACED);

export const threadRoute = (id: string): string => `/threads/${id}`;
export const noteRoute = (threadId: string, id: string): string =>
  `/threads/${threadId}?note=${id}`;

export function byDate(a: Note, b: Note): number {
  return a.at - b.at || (a.id < b.id ? -1 : 1);
}

/** True of a note of the viewer's that no relay has taken. */
export function isUnsent({ delivery }: Note): boolean {
  return delivery?.state === 'queued' || delivery?.state === 'rejected';
}

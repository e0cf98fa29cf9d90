import { useMemo, useSyncExternalStore } from 'react';

export function useMedia(query: string): boolean {
  const { subscribe, read } = useMemo(() => {
    const media = matchMedia(query);

    return {
      read: (): boolean => media.matches,
      subscribe(notify: () => void): () => void {
        media.addEventListener('change', notify);
        return () => media.removeEventListener('change', notify);
      },
    };
  }, [query]);

  return useSyncExternalStore(subscribe, read);
}

/** Narrower than Tailwind's `sm`. */
export function useIsPhone(): boolean {
  return useMedia('(width < 40rem)');
}

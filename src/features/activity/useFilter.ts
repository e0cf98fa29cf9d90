import type { ActivityFilter } from '../../model/activity.ts';
import { useRows } from '../../store/rows.ts';
import { useQueryString } from '../../ui/url.ts';
import { readFilter } from './filterInUrl.ts';

export const TITLES_EVERY_MS = 5_000;

/** The URL's filter. It holds only the titles that bear on it, since a change restarts the search. */
export function useFilter(): ActivityFilter {
  const filter = readFilter(useQueryString());
  const sessions = useRows('sessions', { everyMs: TITLES_EVERY_MS });

  const words = filter.text?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const titles = sessions
    .filter(({ title }) => words.some((word) => title.toLowerCase().includes(word)))
    .map(({ key, title }): [string, string] => [key, title]);

  return { ...filter, titles };
}

import type { Recording } from './journal/recording.ts';

/**
 * A recording that plays from `from` to `to`. It holds every earlier entry too: any of them may have
 * given an agent its name, a task its step or a session its totals.
 */
export function excerptOf(whole: Recording, from: number, to: number): Recording {
  const played = whole.entries.filter((entry) => entry.at <= to);

  // A gap is journalled when it ends, which may be after the span does.
  const unfinishedGaps = whole.entries
    .filter((entry) => entry.at > to && 'gap' in entry && entry.gap.from < to)
    .map((entry) => ({ ...entry, at: to }));

  return { ...whole, from, to, entries: [...played, ...unfinishedGaps] };
}

import { STALE_AFTER_MS } from '../model/agent.ts';
import type { Entry } from './journal/entry.ts';
import type { Recording } from './journal/recording.ts';
import type { LoadedSource } from './replay.ts';

/** A recording that plays from `from` to `to`, with no more of the past than that takes. */
export async function excerptOf(
  whole: Recording,
  sources: LoadedSource[],
  from: number,
  to: number,
): Promise<Recording> {
  const entries: Entry[][] = [];

  for (const { registration, source } of sources) {
    const own = whole.entries.filter((entry) => entry.source === registration.id);
    const inputs = own.filter((entry) => 'input' in entry).filter(({ at }) => at <= to);
    const kept = await source.excerpt(inputs, { from, to, config: whole.config });

    entries.push(
      linkEntries(own, from, to),
      kept.map(({ at, input, partial }) => ({ at, source: registration.id, input, partial })),
    );
  }

  // An earlier start takes in what was loaded from before the journal began, and adds no blank time.
  const start = Math.min(Math.max(from, whole.from), to);
  return { ...whole, from: start, to, entries: entries.flat().sort((a, b) => a.at - b.at) };
}

/** The state of the link at the start, its changes, and the gaps that bear on the span. */
function linkEntries(entries: Entry[], from: number, to: number): Entry[] {
  const atStart = entries.findLast((entry) => 'link' in entry && entry.at < from);

  return entries.flatMap((entry) => {
    if ('link' in entry)
      return entry === atStart || (entry.at >= from && entry.at <= to) ? entry : [];

    // A gap is journalled when it ends, which may be after the span does. One that has just ended
    // is why a quiet agent does not read Stale.
    const bears = 'gap' in entry && entry.gap.from <= to && entry.gap.to >= from - STALE_AFTER_MS;
    return bears ? { ...entry, at: Math.min(entry.at, to) } : [];
  });
}

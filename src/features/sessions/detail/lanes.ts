import type { CallEntry, Entry } from '../../../sessions/transcriptEntries.ts';

export interface Lane {
  key: string;
  name: string;
  /** When a subagent was at work. An end of null means that none has been seen. */
  life: { from: number; to: number | null } | null;
  /** Calls that overlap are on different tracks. */
  tracks: CallEntry[][];
}

/** Past this many at once, calls are drawn over one another. */
const MAX_TRACKS = 4;

/** A lane for the session itself, and one for each subagent. */
export function lanesOf(entries: Entry[]): Lane[] {
  const subagents = entries
    .filter((entry) => entry.kind === 'subagent')
    .map(({ key, name, at, endedAt, steps }) => ({
      key,
      name,
      life: { from: at, to: endedAt },
      tracks: tracksOf(steps),
    }));

  return [{ key: 'main', name: 'Main agent', life: null, tracks: tracksOf(entries) }, ...subagents];
}

function tracksOf(entries: Entry[]): CallEntry[][] {
  const tracks: CallEntry[][] = [];

  for (const call of entries.filter((entry) => entry.kind === 'call')) {
    const free = tracks.find((track) => (track.at(-1)?.endedAt ?? Infinity) <= call.at);
    const track = free ?? tracks[MAX_TRACKS - 1];

    if (track) track.push(call);
    else tracks.push([call]);
  }

  return tracks;
}

/** The newest moment at which anything is known to have happened. */
export function lastEventAt(entries: Entry[]): number {
  return entries.reduce((latest, entry) => {
    const endedAt = 'endedAt' in entry ? entry.endedAt : null;
    const within = entry.kind === 'subagent' ? lastEventAt(entry.steps) : 0;

    return Math.max(latest, entry.at, endedAt ?? 0, within);
  }, 0);
}

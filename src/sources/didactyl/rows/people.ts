import { type Agent, type Mark, PULSE_LENGTH } from '../../../model/agent.ts';
import type { Fact } from '../../../model/item.ts';
import type { Profile } from '../../../model/thread.ts';
import { npub } from '../nostr/identifiers.ts';
import type { NostrState } from '../state/nostrState.ts';
import { isFutureDated } from '../threads/note.ts';
import type { ThreadState } from '../threads/threadState.ts';
import { item, threadPlace } from './item.ts';
import { titleOf } from './thread.ts';

/** What one key has done in one thread. */
export interface Involvement {
  rootId: string;
  title: string;
  /** The dates of its newest notes, oldest first. */
  pulse: number[];
  quiet: boolean;
  worker: boolean;
  /** An unfinished claim that it holds. */
  holding: string | null;
}

const STALE_CLAIM: Mark = {
  kind: 'stale-claim',
  label: 'Stale claim',
  explanation: 'It claimed a part and has since been silent in that thread.',
  serious: true,
};

export function involvementsIn(threadState: ThreadState, now: number): Map<string, Involvement> {
  const { root, request, rootStanding, counted, workers, entries } = threadState;
  const involvements = new Map<string, Involvement>();
  const title = titleOf(threadState);

  const opening = rootStanding === 'counted' ? [request ?? [], root].flat() : [];

  for (const { author, at } of [...opening, ...counted]) {
    let involvement = involvements.get(author);
    involvement ??= {
      rootId: root.id,
      title,
      pulse: [],
      quiet: threadState.hasGoneQuiet(author),
      worker: workers.has(author),
      holding: null,
    };

    if (!isFutureDated(at, now)) involvement.pulse.push(at);
    involvements.set(author, involvement);
  }

  for (const { note, subtask, state } of entries) {
    const involvement = involvements.get(note.author);
    const unfinished = state === 'active' || state === 'stale';
    if (involvement && unfinished)
      involvement.holding ??= subtask ? `Part ${subtask.key}` : 'A part';
  }

  for (const involvement of involvements.values()) {
    involvement.pulse = involvement.pulse.slice(-PULSE_LENGTH);
  }
  return involvements;
}

/** Nostr has no presence. A key is active while it writes, and stale if it stops mid-claim. */
export function agentRow(
  author: string,
  involvements: Involvement[],
  nostr: NostrState,
): Agent | null {
  const lastAt = (involvement: Involvement): number => involvement.pulse.at(-1) ?? 0;
  const newestFirst = involvements.toSorted(
    (a, b) => lastAt(b) - lastAt(a) || (a.rootId < b.rootId ? -1 : 1),
  );

  const [latest] = newestFirst;
  if (!latest) return null;

  const busy = newestFirst.find(({ holding, quiet }) => holding && !quiet);
  const abandoned = involvements.some(({ holding, quiet }) => holding && quiet);
  const silent = abandoned ? 'stale' : 'idle';
  const pulse = newestFirst.slice(0, PULSE_LENGTH).flatMap((involvement) => involvement.pulse);

  return {
    ...item(author),
    name: nostr.party(author).name,
    kind: kindOf(author, involvements, nostr),
    project: null,
    presence: involvements.every(({ quiet }) => quiet) ? silent : 'active',
    lastSeenAt: latest.pulse.at(-1) ?? null,
    doing: busy ? `${busy.holding} of ${busy.title}` : `Last: ${latest.title}`,
    directory: null,
    marks: abandoned ? [STALE_CLAIM] : [],
    capabilities: nostr.describe(author).specialties,
    family: null,
    pulse: pulse.sort((a, b) => a - b).slice(-PULSE_LENGTH),
    facts: factsAbout(author, involvements.length, nostr),
    offers: [],
    place: threadPlace((busy ?? latest).rootId),
  };
}

export function profileRow(author: string, threadCount: number, nostr: NostrState): Profile {
  return {
    ...item(author),
    ...nostr.describe(author),
    threadCount,
    followed: nostr.followed.has(author),
  };
}

/** Decided by key and by what it did, never by name: anyone can call themselves Queen. */
function kindOf(author: string, involvements: Involvement[], { settings }: NostrState): string {
  if (settings.current.admins.includes(author)) return 'admin';
  if (settings.current.queens.includes(author)) return 'queen';

  return involvements.some(({ worker }) => worker) ? 'worker' : 'participant';
}

function factsAbout(author: string, threadCount: number, nostr: NostrState): Fact[] {
  const { about, agent } = nostr.describe(author);

  return [
    { label: 'Public key', value: npub(author), mono: true },
    { label: 'Threads', value: String(threadCount) },
    { label: 'Says it is an agent', value: agent ? 'Yes' : 'No, but it may still be one' },
    ...(about ? [{ label: 'About, in its own words', value: about }] : []),
  ];
}

import type { Activity } from '../model/activity.ts';
import { isFinished, type Task } from '../model/task.ts';
import type { Entry } from './journal/entry.ts';
import type { Recording } from './journal/recording.ts';
import { type LoadedSource, Replay } from './replay.ts';

/**
 * A self-contained part of a recording: the span's entries, and those its start depends on. Earlier
 * events are left out unless a decision, an unfinished task, or an agent's presence needs them.
 */
export function excerptOf(
  whole: Recording,
  sources: LoadedSource[],
  from: number,
  to: number,
): Recording {
  const replay = new Replay(whole, sources);
  const earlier = whole.entries.filter((entry) => entry.at < from);
  const events = playEvents(replay, from - 1);

  const needed = new Set([
    ...earlier.filter((entry) => replay.dependsOn(entry)),
    ...lastLinkChanges(earlier),
  ]);

  replay.advanceTo(to);

  const tasks = replay.board.tasks.all();
  const taskThreads = threadsOf(tasks);
  const liveThreads = threadsOf(tasks.filter((task) => isActiveAfter(task, from)));
  const lastEventByAgent = new Map<string, Entry>();

  for (const [entry, { thread, actor }] of events) {
    if (liveThreads.has(thread)) needed.add(entry);

    // One step of a finished task would make it look unfinished, so it is no use as a sign of life.
    if (actor.agentKey && !taskThreads.has(thread)) lastEventByAgent.set(actor.agentKey, entry);
  }

  for (const entry of lastEventByAgent.values()) needed.add(entry);

  const isState = (entry: Entry): boolean => !events.has(entry) && !('link' in entry);
  const context = earlier.filter((entry) => needed.has(entry) || isState(entry));
  const within = whole.entries.filter((entry) => entry.at >= from && entry.at <= to);

  // A gap is journalled when it ends, which may be after the span does.
  const unfinishedGaps = whole.entries
    .filter((entry) => entry.at > to && 'gap' in entry && entry.gap.from < to)
    .map((entry) => ({ ...entry, at: to }));

  return { ...whole, from, to, entries: [...context, ...within, ...unfinishedGaps] };
}

/** Advances a replay, and returns the entries that added an event to the feed. */
function playEvents(replay: Replay, until: number): Map<Entry, Activity> {
  const events = new Map<Entry, Activity>();

  const stop = replay.board.activity.subscribe({
    added({ event }): void {
      const { currentEntry } = replay;
      if (currentEntry && currentEntry.at <= until) events.set(currentEntry, event);
    },
    dropped(): void {},
  });

  replay.advanceTo(until);
  stop();

  return events;
}

function lastLinkChanges(entries: Entry[]): Iterable<Entry> {
  const changes = entries.filter((entry) => 'link' in entry);
  return new Map(changes.map((entry) => [entry.source, entry])).values();
}

function isActiveAfter({ status, updatedAt }: Task, time: number): boolean {
  return !isFinished(status) || (updatedAt ?? 0) >= time;
}

function threadsOf(tasks: Task[]): Set<string | null> {
  return new Set(tasks.flatMap((task) => task.thread ?? []));
}

import type { Activity } from '../model/activity.ts';
import { isFinished, type Task } from '../model/task.ts';
import type { Entry } from './journal/entry.ts';
import type { Recording } from './journal/recording.ts';
import { type Loaded, Replay } from './replay.ts';

/**
 * A span that stands alone: its own entries, after those that its first moment rests on. Earlier
 * events are left out unless a decision, a task that goes on, or an agent's presence needs them.
 */
export function excerptOf(
  whole: Recording,
  sources: Loaded[],
  from: number,
  to: number,
): Recording {
  const moment = new Replay(whole, sources);
  const earlier = whole.entries.filter((entry) => entry.at < from);
  const events = playEvents(moment, from - 1);

  const needed = new Set([
    ...earlier.filter((entry) => moment.restsOn(entry)),
    ...lastLinkChanges(earlier),
  ]);

  moment.advanceTo(to);

  const tasks = moment.board.tasks.all();
  const taskThreads = threadsOf(tasks);
  const liveThreads = threadsOf(tasks.filter((task) => goesOnAfter(task, from)));
  const lastSigns = new Map<string, Entry>();

  for (const [entry, { thread, actor }] of events) {
    if (liveThreads.has(thread)) needed.add(entry);

    // One step of a finished task would make it look unfinished, so it is no use as a sign of life.
    if (actor.agentKey && !taskThreads.has(thread)) lastSigns.set(actor.agentKey, entry);
  }

  for (const entry of lastSigns.values()) needed.add(entry);

  const isState = (entry: Entry): boolean => !events.has(entry) && !('link' in entry);
  const context = earlier.filter((entry) => needed.has(entry) || isState(entry));
  const within = whole.entries.filter((entry) => entry.at >= from && entry.at <= to);

  // A gap is journalled when it ends, which may be after the span does.
  const unfinishedGaps = whole.entries
    .filter((entry) => entry.at > to && 'gap' in entry && entry.gap.from < to)
    .map((entry) => ({ ...entry, at: to }));

  return { ...whole, from, to, entries: [...context, ...within, ...unfinishedGaps] };
}

/** Advances a moment, and returns the entries that went straight into the feed on the way. */
function playEvents(moment: Replay, until: number): Map<Entry, Activity> {
  const events = new Map<Entry, Activity>();

  const stop = moment.board.activity.subscribe({
    added({ event }): void {
      const { playing } = moment;
      if (playing && playing.at <= until) events.set(playing, event);
    },
    dropped(): void {},
  });

  moment.advanceTo(until);
  stop();

  return events;
}

function lastLinkChanges(entries: Entry[]): Iterable<Entry> {
  const changes = entries.filter((entry) => 'link' in entry);
  return new Map(changes.map((entry) => [entry.source, entry])).values();
}

function goesOnAfter({ status, updatedAt }: Task, time: number): boolean {
  return !isFinished(status) || (updatedAt ?? 0) >= time;
}

function threadsOf(tasks: Task[]): Set<string | null> {
  return new Set(tasks.flatMap((task) => task.thread ?? []));
}

import { type Failure, failure } from '../model/action.ts';
import type { SourceId } from '../model/item.ts';
import type { Link } from '../model/link.ts';
import type { InputEdit } from '../model/source.ts';
import type { Engine } from './engine.ts';
import { type Entry, editEntry } from './journal/entry.ts';
import { MAX_RECORDING_BYTES, readRecording, writeRecording } from './journal/recording.ts';
import { LinkRecord } from './linkRecord.ts';
import { Replay } from './replay.ts';
import { materialOf, ReplayPlayer } from './replayPlayer.ts';
import type { Runner } from './runner.ts';
import { snapshotOf } from './snapshot.ts';

/** Sources that start together write their first entries within this time of each other. */
const SAME_START_MS = 10_000;

export type OpenedPlayer = { ok: true; player: ReplayPlayer } | Failure;

/** The journal ends at the present, so a snapshot of the live board stands in for replaying it all. */
export async function openJournal(engine: Engine): Promise<OpenedPlayer> {
  const runners = await engine.settledRunners();
  const { storage } = engine.status();
  if (storage.entries === 0) return failure('The journal is empty: nothing has happened yet.');

  // Before the oldest whole chunk there are only the entries that retention had to keep.
  const to = engine.now();
  const from = Math.min(to, storage.oldestAt ?? to);
  const starts = runners.flatMap((runner) => lateStart(runner, from));
  const end = snapshotOf(engine.board);

  for (const runner of runners) end.links.put(pastLink(runner, starts, to));

  const material = engine.entries().then(({ entries, unreadable }) => {
    const whole = { from, to, config: engine.config, unreadable, entries: [...starts, ...entries] };
    return materialOf(whole, engine.sources);
  });

  const times = runners.flatMap((runner) => runner.entryTimes());
  const outline = { from, to, end, times, unreadable: storage.unreadable, unverified: 0 };

  return { ok: true, player: new ReplayPlayer(outline, material) };
}

/** Each journal has its own caps, so a busy source's may begin hours after a quiet one's. */
function lateStart(runner: Runner, from: number): Entry[] {
  const reason = 'The journal holds only decisions from this time.';
  const to = runner.storage().oldestAt ?? from;

  return to - from > SAME_START_MS
    ? [{ at: from, source: runner.id, gap: { from, to, reason } }]
    : [];
}

/** A link as the journal knows it, without its problems, its offers and who is signed in. */
function pastLink({ id, link }: Runner, starts: Entry[], at: number): Link {
  const { name, state, since, gaps, heardAt } = link.row(at);
  const past = new LinkRecord(id, name, since);

  past.report({ state }, since);
  past.heardAt = heardAt;

  for (const gap of gaps) past.gap(gap);
  for (const start of starts) if ('gap' in start && start.source === id) past.gap(start.gap);

  return past.row(at);
}

export async function openRecording(engine: Engine, file: Blob): Promise<OpenedPlayer> {
  if (file.size > MAX_RECORDING_BYTES) {
    return failure(`A recording may be at most ${MAX_RECORDING_BYTES / 2 ** 20} MiB.`);
  }

  const read = readRecording(await file.text());
  if (!read.ok) return read;

  const { recording, needsRemasking } = read;
  let unverified = 0;

  for (const { id, load } of engine.sources) {
    const inputs = recording.entries.flatMap((entry) =>
      entry.source === id && 'input' in entry ? [entry.input] : [],
    );
    const checked = inputs.length > 0 ? await (await load()).checkRecording?.(inputs) : undefined;
    if (checked?.ok === false) return checked;

    unverified += checked?.unverified ?? 0;
  }

  const entries = needsRemasking ? await remasked(recording.entries, engine) : recording.entries;

  const material = await materialOf({ ...recording, entries }, engine.sources);
  const replay = new Replay(material.recording, material.sources);
  const { from, to } = recording;

  replay.advanceTo(to);

  const times = entries.map(({ at }) => at);
  const outline = { from, to, end: replay.board, times, unreadable: replay.unreadable, unverified };

  return { ok: true, player: new ReplayPlayer(outline, Promise.resolve(material)) };
}

async function remasked(entries: Entry[], { sources }: Engine): Promise<Entry[]> {
  const used = sources.filter(({ id }) => entries.some(({ source }) => source === id));
  const edits = new Map<SourceId, InputEdit | undefined>();

  for (const { id, load } of used) edits.set(id, (await load()).stored?.remasker());

  return entries.flatMap((entry) => {
    const edit = edits.get(entry.source);
    return edit ? editEntry(entry, edit) : entry;
  });
}

export async function exportRecording(
  player: ReplayPlayer,
  from: number,
  to: number,
): Promise<Blob> {
  return new Blob(writeRecording(await player.excerpt(from, to)), { type: 'application/jsonl' });
}

import { type Failure, failure } from '../model/action.ts';
import type { SourceId } from '../model/item.ts';
import type { InputEdit } from '../model/source.ts';
import type { Engine } from './engine.ts';
import { type Entry, editEntry } from './journal/entry.ts';
import { MAX_RECORDING_BYTES, readRecording, writeRecording } from './journal/recording.ts';
import { ReplayPlayer } from './replayPlayer.ts';

/** Sources that start together write their first entries within this time of each other. */
const SAME_START_MS = 10_000;

export type OpenedPlayer = { ok: true; player: ReplayPlayer } | Failure;

export async function openJournal(engine: Engine): Promise<OpenedPlayer> {
  const { entries, unreadable } = await engine.entries();
  const to = engine.now();

  // Before the oldest whole chunk there are only the entries that retention had to keep.
  const from = Math.min(to, engine.status().storage.oldestAt ?? to);
  if (entries.length === 0) return failure('The journal is empty: nothing has happened yet.');

  const { config, sources } = engine;
  const whole = {
    from,
    to,
    config,
    unreadable,
    entries: [...lateStarts(engine, from), ...entries],
  };

  return { ok: true, player: await ReplayPlayer.open(whole, sources) };
}

/** Each journal has its own caps, so a busy source's may begin hours after a quiet one's. */
function lateStarts(engine: Engine, from: number): Entry[] {
  const reason = 'The journal holds only decisions from this time.';

  return engine.sources.flatMap(({ id }) => {
    const to = engine.session(id)?.runner.storage().oldestAt ?? from;
    return to - from > SAME_START_MS ? [{ at: from, source: id, gap: { from, to, reason } }] : [];
  });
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

  return {
    ok: true,
    player: await ReplayPlayer.open({ ...recording, entries, unverified }, engine.sources),
  };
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

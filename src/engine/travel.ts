import { MAX_RECORDING_BYTES, readRecording, writeRecording } from '../journal/recording.ts';
import { type Failure, failure } from '../model/action.ts';
import type { Engine } from './engine.ts';
import { Past } from './past.ts';

export type OpenedPast = { ok: true; past: Past; unreadable: number } | Failure;

export async function openJournal(engine: Engine): Promise<OpenedPast> {
  const entries = await engine.entries();
  const to = engine.now();

  // Before the oldest whole chunk there are only the entries that retention had to keep.
  const from = Math.min(to, engine.status().storage.oldestAt ?? to);
  if (entries.length === 0) return failure('The journal is empty: nothing has happened yet.');

  const past = await Past.open({ from, to, config: engine.config, entries }, engine.sources);
  return { ok: true, past, unreadable: 0 };
}

export async function openRecording(engine: Engine, file: Blob): Promise<OpenedPast> {
  if (file.size > MAX_RECORDING_BYTES) {
    return failure(`A recording may be at most ${MAX_RECORDING_BYTES / 2 ** 20} MiB.`);
  }

  const read = readRecording(await file.text());
  if (!read.ok) return read;

  const past = await Past.open(read.recording, engine.sources);
  return { ok: true, past, unreadable: read.unreadable };
}

export function exportRecording(past: Past, from: number, to: number): Blob {
  return new Blob(writeRecording(past.excerpt(from, to)), { type: 'application/jsonl' });
}

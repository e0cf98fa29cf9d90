import * as v from 'valibot';
import { create } from 'zustand';
import type { ReplayOutcome, ReplaySpan, ViewMode } from '../engine/client.ts';
import { engine } from './connection.ts';
import { showNotice } from './overlays.ts';
import { readStored, writeStored } from './webStorage.ts';

export interface Travel {
  span: ReplaySpan;
  /** The moment that the views show. */
  at: number;
  /** The recording's file name, or null for this browser's own journal. */
  recording: string | null;
}

/** Null while this tab shows the present. */
export const useTravel = create<Travel | null>(() => null);

const OPEN_KEY = 'swarmdeck.travel';
const openSchema = v.object({ version: v.literal(1), recording: v.nullable(v.string()) });

/** A reload returns to the present, which must not be mistaken for the past that was on show. */
export function watchForReloadInThePast(): void {
  const left = readStored('sessionStorage', OPEN_KEY, openSchema);
  writeStored('sessionStorage', OPEN_KEY, null);

  if (left) {
    const closed = left.recording === null ? 'time travel' : `the recording ${left.recording}`;
    showNotice({ text: `The reload closed ${closed}. You are looking at the present.` });
  }

  useTravel.subscribe((travel, before) => {
    if (travel?.recording === before?.recording) return;
    writeStored('sessionStorage', OPEN_KEY, travel && { version: 1, recording: travel.recording });
  });
}

export function useViewMode(): ViewMode {
  return useTravel((travel) => (travel ? 'past' : 'live'));
}

/** This and `openRecording` reject with a message for a person. */
export async function openJournal(): Promise<void> {
  enter(await engine().openJournal(), null);
}

export async function openRecording(file: File): Promise<void> {
  enter(await engine().openRecording(file), file.name);
}

function enter(outcome: ReplayOutcome, recording: string | null): void {
  if (!outcome.ok) throw new Error(outcome.reason);

  useTravel.setState({ span: outcome.span, at: outcome.span.to, recording }, true);
}

let wanted: number | null = null;
let seeking: Promise<void> | null = null;

/** Dragging seeks faster than the engine can replay, so only the newest position is sent. */
export function seek(at: number): Promise<void> {
  wanted = at;

  seeking ??= seekUntilSettled().finally(() => {
    seeking = null;
  });

  return seeking;
}

async function seekUntilSettled(): Promise<void> {
  while (wanted !== null) {
    const at = wanted;
    wanted = null;

    await engine().seek(at);
    useTravel.setState((travel) => travel && { ...travel, at }, true);
  }
}

export function returnToLive(): void {
  useTravel.setState(null, true);
  void engine().returnToLive();
}

let knownGeneration = 0;

/** Leaves the replay of a journal when any tab erases it or changes the signed-in user. */
export function noteGeneration(generation: number): void {
  if (generation !== knownGeneration && useTravel.getState()?.recording === null) returnToLive();
  knownGeneration = generation;
}

export function exportRecording(from: number, to: number): Promise<Blob | null> {
  return engine().exportRecording(from, to);
}

import { create } from 'zustand';
import type { PastOutcome, PastSpan, ViewMode } from '../engine/client.ts';
import { engine } from './connection.ts';

export interface Travel {
  span: PastSpan;
  /** The moment that the views show. */
  at: number;
  /** The recording's file name, or null for this browser's own journal. */
  recording: string | null;
}

/** Null while this tab shows the present. */
export const useTravel = create<Travel | null>(() => null);

export function useTense(): ViewMode {
  return useTravel((travel) => (travel ? 'past' : 'live'));
}

/** This and `openRecording` reject with a message for a person. */
export async function openJournal(): Promise<void> {
  enter(await engine().openJournal(), null);
}

export async function openRecording(file: File): Promise<void> {
  enter(await engine().openRecording(file), file.name);
}

function enter(outcome: PastOutcome, recording: string | null): void {
  if (!outcome.ok) throw new Error(outcome.reason);

  useTravel.setState({ span: outcome.span, at: outcome.span.to, recording }, true);
}

let wanted: number | null = null;
let seeking: Promise<void> | null = null;

/** A drag asks for moments faster than they can be built. Only the newest is waited for. */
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

let knownEra = 0;

/** A journal that was erased or changed hands, from whichever tab, must not stay on show. */
export function noteEra(generation: number): void {
  if (generation !== knownEra && useTravel.getState()?.recording === null) returnToLive();
  knownEra = generation;
}

export function exportRecording(from: number, to: number): Promise<Blob | null> {
  return engine().exportRecording(from, to);
}

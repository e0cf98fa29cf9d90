import { create } from 'zustand';
import type { PastOutcome, PastSpan, Tense } from '../engine/client.ts';
import type { Outcome } from '../model/action.ts';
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

export function useTense(): Tense {
  return useTravel((travel) => (travel ? 'past' : 'live'));
}

export async function openJournal(): Promise<Outcome> {
  return enter(await engine().openJournal(), null);
}

export async function openRecording(file: File): Promise<Outcome> {
  return enter(await engine().openRecording(file), file.name);
}

function enter(outcome: PastOutcome, recording: string | null): Outcome {
  if (!outcome.ok) return outcome;

  useTravel.setState({ span: outcome.span, at: outcome.span.to, recording }, true);
  return { ok: true };
}

let wanted: number | null = null;
let seeking = false;

/** A drag asks for moments faster than they can be built. Only the newest is waited for. */
export async function seek(at: number): Promise<void> {
  wanted = at;
  if (seeking) return;

  seeking = true;

  try {
    while (wanted !== null) {
      const moment = wanted;
      wanted = null;

      await engine().seek(moment);
      useTravel.setState((travel) => travel && { ...travel, at: moment }, true);
    }
  } finally {
    seeking = false;
  }
}

export function returnToLive(): void {
  useTravel.setState(null, true);
  void engine().returnToLive();
}

export function exportRecording(from: number, to: number): Promise<Blob | null> {
  return engine().exportRecording(from, to);
}

import { type CallState, isOpen } from '../../../sessions/transcriptEntries.ts';
import { formatStopwatch } from '../../../ui/format.ts';
import type { Look } from '../../../ui/Status.tsx';

export const CALL_STATES: Record<CallState, Look> = {
  running: { label: 'Running', signal: 'busy' },
  asking: { label: 'Asked', signal: 'needs-you' },
  done: { label: 'Done', signal: 'done' },
  failed: { label: 'Failed', signal: 'failed' },
  refused: { label: 'Refused', signal: 'failed' },
  unfinished: { label: 'No result', signal: 'unknown' },
};

/** A call with no result is running only if its session can be seen to be alive. */
export function shownCallState(state: CallState, isLive: boolean): CallState {
  return isOpen(state) && !isLive ? 'unfinished' : state;
}

export function formatDuration(ms: number): string {
  if (ms < 1_000) return `${Math.round(ms)} ms`;
  return ms < 60_000 ? `${(ms / 1_000).toFixed(1)} s` : formatStopwatch(ms);
}

/** The id of an entry's element, by which the time axis finds it. */
export function anchorOf(key: string): string {
  return `entry-${encodeURIComponent(key)}`;
}

export function revealEntry(key: string): void {
  document.getElementById(anchorOf(key))?.scrollIntoView({ block: 'center' });
}

interface Timed {
  key: string;
  at: number;
}

export interface PromptEntry extends Timed {
  kind: 'prompt';
  /** The event that holds the whole of it. */
  seq: number;
  /** Its first line, perhaps cut short. */
  text: string;
}

export interface TurnEntry extends Timed {
  kind: 'turn';
  text: string;
  /** Only the start of what the assistant said was kept. */
  clipped: boolean;
  model: string;
  /** Null for a hooked session, since hooks are not told. */
  usage: { outputTokens: number; costUsd: number | null } | null;
}

/** An unfinished call was still open when its turn ended. The daemon does not say why. */
export type CallState = 'running' | 'asking' | 'done' | 'failed' | 'refused' | 'unfinished';

export interface CallEntry extends Timed {
  kind: 'call';
  /** The request, or the result if the request is older than the history goes. */
  seq: number;
  resultSeq: number | null;
  tool: string;
  argument: string;
  state: CallState;
  endedAt: number | null;
  /** Null unless both its request and its result were seen. */
  durationMs: number | null;
  /** Why it failed or was refused. */
  reason: string | null;
}

export interface NoteEntry extends Timed {
  kind: 'note';
  text: string;
  failed: boolean;
}

export type Step = PromptEntry | TurnEntry | CallEntry | NoteEntry;

/** The daemon does not say which call started a subagent, so it stands where it was first seen. */
export interface SubagentEntry extends Timed {
  kind: 'subagent';
  name: string;
  endedAt: number | null;
  steps: Step[];
}

export type Entry = Step | SubagentEntry;

export interface Transcript {
  entries: Entry[];
  /** The session has older events or turns than were given. */
  partial: boolean;
}

export function isOpen(state: CallState): boolean {
  return state === 'running' || state === 'asking';
}

import {
  argumentOf,
  callSignature,
  fieldOf,
  mayBeSame,
  type SessionEvent,
  textOf,
} from './event.ts';
import type { CallEntry, CallState } from './transcriptEntries.ts';

interface OpenCall {
  entry: CallEntry;
  signature: string;
  agentId: string | null;
}

/** Pairs a session's tool requests with whatever became of them. Calls may overlap. */
export class CallPairing {
  #open: OpenCall[] = [];
  readonly #askedAbout = new Map<string | null, CallEntry>();
  #justRefused: string | null = null;

  request(event: SessionEvent, at: number): CallEntry | null {
    const entry = entryOf(event, at);
    const replaced = this.#open.find(({ signature }) => signature === textOf(event, 'replaces'));

    this.#justRefused = null;

    // Codex turns a shell command that only applies a patch into a call of its patch tool.
    if (replaced) {
      Object.assign(replaced.entry, entry);
      replaced.signature = callSignature(event);
      return null;
    }

    this.#open.push({ entry, signature: callSignature(event), agentId: textOf(event, 'agentId') });

    return entry;
  }

  /** Closes the oldest call like it. Returns a new entry only for a result that has no request. */
  complete(event: SessionEvent, at: number): CallEntry | null {
    const signature = callSignature(event);
    const requested = this.#open.find((call) => call.signature === signature)?.entry;
    const entry = requested ?? entryOf(event, at);

    this.#close(entry, fieldOf(event, 'failed') === true ? 'failed' : 'done', at);
    entry.resultSeq = event.seq;
    entry.reason = textOf(event, 'error');
    entry.durationMs = requested ? Math.max(0, at - requested.at) : null;

    return requested ? null : entry;
  }

  /** A rule or a permission request has stopped a call until a person answers. */
  ask(shown: string | null, requestId: string | null): void {
    const entry = this.#newest(shown);
    if (!entry) return;

    entry.state = 'asking';
    this.#askedAbout.set(requestId, entry);
  }

  allow(requestId: string | null): void {
    const entry = this.#askedAbout.get(requestId);
    if (entry?.state === 'asking') entry.state = 'running';
  }

  deny(requestId: string | null, reason: string, at: number): void {
    this.#refuse(this.#askedAbout.get(requestId) ?? this.#newest(null), reason, at);
  }

  /** A run's rules can fire twice for one call, and the second time must not close another. */
  refuseByRule(shown: string | null, reason: string, at: number): void {
    if (shown !== null && shown === this.#justRefused) return;

    this.#justRefused = shown;
    this.#refuse(this.#newest(shown), reason, at);
  }

  /** Gives up on the open calls of one subagent, with null of the main agent, or else of all. */
  abandon(at: number, agentId?: string | null): void {
    for (const call of this.#open) {
      if (agentId === undefined || call.agentId === agentId)
        this.#close(call.entry, 'unfinished', at);
    }
  }

  #refuse(entry: CallEntry | undefined, reason: string, at: number): void {
    if (!entry || entry.endedAt !== null) return;

    this.#close(entry, 'refused', at);
    entry.reason = reason;
  }

  /** The newest open call that reads as `shown` or, if none does, the newest of all. */
  #newest(shown: string | null): CallEntry | undefined {
    const alike = this.#open.findLast(({ entry }) => mayBeSame(shown ?? '', entry.argument));
    return (alike ?? this.#open.at(-1))?.entry;
  }

  #close(entry: CallEntry, state: CallState, at: number): void {
    entry.state = state;
    entry.endedAt = at;
    this.#open = this.#open.filter((call) => call.entry !== entry);
  }
}

function entryOf(event: SessionEvent, at: number): CallEntry {
  return {
    kind: 'call',
    key: String(event.seq),
    at,
    seq: event.seq,
    resultSeq: null,
    tool: textOf(event, 'tool') ?? 'Tool',
    argument: argumentOf(event),
    state: 'running',
    endedAt: null,
    durationMs: null,
    reason: null,
  };
}

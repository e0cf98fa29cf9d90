import * as v from 'valibot';
import {
  endsSession,
  endsTurn,
  fieldOf,
  mayBeSame,
  type SessionEvent,
  textOf,
  timeOf,
  verdictOf,
} from './event.ts';
import { clipSchema, HISTORY_LIMIT, type History, type Turn } from './history.ts';
import { describeRule } from './ruleNames.ts';
import { isFailure, sentenceOf } from './sentences.ts';
import { CallPairing } from './transcriptCalls.ts';
import type { Entry, PromptEntry, Step, SubagentEntry, Transcript } from './transcriptEntries.ts';

/** The daemon keeps this many characters of what the assistant says in a turn. */
const TURN_TEXT_LIMIT = 400;

/** A session's events and its assistant's turns, merged in order of time. */
export function transcriptOf({ events, turns }: History): Transcript {
  const builder = new TranscriptBuilder();

  for (const event of events) builder.addEvent(event);
  for (const turn of turns) builder.addTurn(turn);

  return {
    entries: builder.finish(),
    partial: events.length >= HISTORY_LIMIT || turns.length >= HISTORY_LIMIT,
  };
}

class TranscriptBuilder {
  readonly #entries: Entry[] = [];
  readonly #subagents = new Map<string, SubagentEntry>();
  readonly #calls = new CallPairing();
  /** Input sent to a run. Its agent's own hook announces each a second time. */
  #unechoed: PromptEntry[] = [];
  #at = 0;

  addEvent(event: SessionEvent): void {
    this.#at = timeOf(event, this.#at);

    const agentId = textOf(event, 'agentId');
    const subagent = this.#subagent(agentId, textOf(event, 'agentType'), this.#at);
    const step = this.#stepOf(event, this.#at);

    if (step) (subagent?.steps ?? this.#entries).push(step);

    if (event.type === 'subagent.stopped' && subagent) {
      subagent.endedAt = this.#at;
      this.#calls.abandon(this.#at, agentId);
    }

    // A subagent may work on after its parent's turn is over.
    if (endsTurn(event)) this.#calls.abandon(this.#at, null);

    if (endsSession(event)) {
      this.#calls.abandon(this.#at);
      for (const running of this.#subagents.values()) running.endedAt ??= this.#at;
    }
  }

  /** A turn with no words only made calls, which are shown for themselves. */
  addTurn({ id, agentId, ts, text, tools, model, output, costUsd }: Turn): void {
    if (text === '' && (tools.length === 0 || this.#at > 0)) return;

    (this.#subagent(agentId, null, ts)?.steps ?? this.#entries).push({
      kind: 'turn',
      key: `turn ${id}`,
      at: ts,
      // An agent with no hooks has no events, so its calls are known only from its turns.
      text: text || `Used ${tools.join(', ')}`,
      clipped: text.length >= TURN_TEXT_LIMIT,
      model,
      usage: { outputTokens: output, costUsd },
    });
  }

  finish(): Entry[] {
    const byTime = (one: Entry, other: Entry): number => one.at - other.at;

    for (const subagent of this.#subagents.values()) subagent.steps.sort(byTime);
    return this.#entries.sort(byTime);
  }

  #subagent(agentId: string | null, name: string | null, at: number): SubagentEntry | undefined {
    if (agentId === null) return undefined;

    const known = this.#subagents.get(agentId);
    if (known) return known;

    const key = `subagent ${agentId}`;
    const entry: SubagentEntry = {
      kind: 'subagent',
      key,
      at,
      name: name ?? agentId,
      endedAt: null,
      steps: [],
    };

    this.#subagents.set(agentId, entry);
    this.#entries.push(entry);

    return entry;
  }

  #stepOf(event: SessionEvent, at: number): Step | null {
    switch (event.type) {
      case 'prompt.submitted':
        return this.#prompt(event, at);
      case 'tool.requested':
        return this.#calls.request(event, at);
      case 'tool.completed':
        return this.#calls.complete(event, at);
      case 'subagent.started':
        return null;
      case 'subagent.stopped':
        return replyOf(event, at);
      case 'agent.text':
        return replyOf(event, at) ?? noteOf(event, at);
      case 'incident.opened':
        return this.#incident(event, at);
      case 'permission.requested':
        this.#calls.ask(textOf(event, 'display'), textOf(event, 'requestId'));
        return null;
      case 'permission.resolved':
        return this.#resolution(event, at);
      default:
        return isRunUpkeep(event) ? null : noteOf(event, at);
    }
  }

  #prompt(event: SessionEvent, at: number): Step | null {
    const text = textOf(event, 'summary') ?? '';
    const entry: PromptEntry = { kind: 'prompt', key: String(event.seq), at, seq: event.seq, text };

    if (textOf(event, 'via') !== null) {
      this.#unechoed.push(entry);
      return entry;
    }

    const sent = this.#unechoed.find((other) => mayBeSame(other.text, text));
    if (!sent) return entry;

    // The hook's copy is whole, while the daemon's own is cut at 400 characters.
    Object.assign(sent, { seq: event.seq, text });
    this.#unechoed = this.#unechoed.filter((other) => other !== sent);

    return null;
  }

  #incident(event: SessionEvent, at: number): Step | null {
    const command = textOf(event, 'command');
    const rule = describeRule(textOf(event, 'rule') ?? 'Unnamed rule');
    const reason = `${rule}: ${textOf(event, 'reason') ?? 'no reason given'}`;

    switch (fieldOf(event, 'action')) {
      case 'ask':
        this.#calls.ask(command, null);
        return null;
      case 'deny':
        this.#calls.refuseByRule(command, reason, at);
        return null;
      default:
        return noteOf(event, at);
    }
  }

  #resolution(event: SessionEvent, at: number): Step {
    const requestId = textOf(event, 'requestId');

    if (verdictOf(event) === 'allow') this.#calls.allow(requestId);
    if (verdictOf(event) === 'deny') this.#calls.deny(requestId, 'Its request was denied.', at);

    return noteOf(event, at);
  }
}

/** A run's own process and lock, and its tally after each turn, only repeat its other events. */
function isRunUpkeep(event: SessionEvent): boolean {
  if (event.type === 'run.result') return !endsSession(event) && !isFailure(event);
  return textOf(event, 'name')?.startsWith('run:') ?? false;
}

/** Only our own hooks send what an agent says with its event. The daemon gives it as a turn. */
function replyOf(event: SessionEvent, at: number): Step | null {
  const said = fieldOf(event, 'text');
  const clipped = v.is(clipSchema, said);
  const text = clipped ? said.preview : textOf(event, 'text');
  if (text === null) return null;

  return { kind: 'turn', key: String(event.seq), at, text, clipped, model: '', usage: null };
}

function noteOf(event: SessionEvent, at: number): Step {
  const key = String(event.seq);
  return { kind: 'note', key, at, text: sentenceOf(event), failed: isFailure(event) };
}

import { randomUUID } from 'node:crypto';
import { keepNewest } from '../support/bounded.ts';
import { type Database, timestamp } from './database.ts';
import { clippedInput, clippedResponse, record } from './eventLog.ts';
import { sessionRow } from './sessions.ts';
import { addSpend, priceOf } from './spend.ts';
import type { DaemonEvent, Fields, Tokens, Turn, WireSession } from './wire.ts';
import { ensureProject } from './workspace/projects.ts';

const DEFAULT_MODEL = 'claude-sonnet-4-5';
const MAX_TURNS = 1_000;
const MAX_TURN_TEXT = 400;
const MAX_PROMPT_SUMMARY = 120;

export interface SessionFields extends Partial<WireSession> {
  /** The project's name. Default: `storefront`. */
  project?: string;
}

export interface ToolCall {
  complete(response?: unknown): void;
}

function firstLine(text: string): string {
  return text.split('\n', 1)[0] ?? '';
}

export function promptSummary(prompt: string): string {
  return firstLine(prompt).slice(0, MAX_PROMPT_SUMMARY);
}

/** The one argument by which the daemon names a call. */
export function mainArgument(input: Fields): string {
  const argument = input.command ?? input.file_path ?? input.pattern ?? input.description;
  return String(argument ?? input.url ?? input.query ?? JSON.stringify(input));
}

/** Plays one coding agent: each method leaves what the agent's hooks or transcript would. */
export class SessionScript {
  readonly id: string;
  readonly #db: Database;
  readonly #subagent: { agentId: string; agentType: string } | undefined;

  constructor(db: Database, id: string, subagent?: { agentId: string; agentType: string }) {
    this.id = id;
    this.#db = db;
    this.#subagent = subagent;
  }

  get session(): WireSession {
    return sessionRow(this.#db, this.id).session;
  }

  /** Stores any event in this session's name. */
  emit(type: string, payload: Fields, raw?: Fields): DaemonEvent {
    const { projectId } = this.session;
    return record(this.#db, { type, projectId, sessionId: this.id, payload, raw });
  }

  start(): void {
    this.#hook('session.started', 'SessionStart', { summary: 'session started (startup)' });
  }

  prompt(prompt: string): void {
    const summary = promptSummary(prompt);
    this.#hook('prompt.submitted', 'UserPromptSubmit', { summary, prompt }, { prompt });
  }

  /** An assistant turn. It comes from the transcript, so no event announces it. */
  say(text: string, fields: Partial<Tokens & Pick<Turn, 'model' | 'tools'>> = {}): Turn {
    const { session, turns } = sessionRow(this.#db, this.id, { lastSeenAt: timestamp(this.#db) });
    const { model = session.model ?? DEFAULT_MODEL, tools = [], ...counts } = fields;
    const usual = { input: 1_000, output: 250, cacheWrite: 4_000, cacheRead: 22_000, thinking: 0 };
    const tokens = { ...usual, ...counts };

    const turn: Turn = {
      id: `msg_${randomUUID().slice(0, 13)}`,
      agentId: this.#subagent?.agentId ?? null,
      ts: session.lastSeenAt,
      model,
      effort: null,
      sidechain: this.#subagent !== undefined,
      ...tokens,
      costUsd: priceOf(model, tokens),
      text: text.slice(0, MAX_TURN_TEXT),
      tools,
    };

    turns.push(turn);
    keepNewest(turns, MAX_TURNS);
    addSpend(this.#db, session, turn);
    if (!turn.sidechain) session.lastText = turn.text;
    return turn;
  }

  /** Starts a call and leaves it open. */
  callTool(tool: string, input: Fields): ToolCall {
    const summary = `${tool} ${firstLine(mainArgument(input))}`;
    const call = { summary, tool, toolInput: clippedInput(input) };
    const raw = { tool_name: tool, tool_use_id: `toolu_${randomUUID().slice(0, 8)}` };
    this.#hook('tool.requested', 'PreToolUse', call, raw);

    return {
      complete: (response = { stdout: '', stderr: '' }) => {
        const toolResponse = clippedResponse(response);
        this.#hook('tool.completed', 'PostToolUse', { ...call, toolResponse }, raw);
      },
    };
  }

  runTool(tool: string, input: Fields, response?: unknown): void {
    this.callTool(tool, input).complete(response);
  }

  /** A subagent has no session of its own: its events carry this session's id. End it with `end`. */
  startSubagent(agentType = 'general-purpose'): SessionScript {
    const agentId = randomUUID().slice(0, 8);
    const subagent = new SessionScript(this.#db, this.id, { agentId, agentType });
    subagent.#hook('subagent.started', 'SubagentStart', {
      summary: `subagent ${agentType} started`,
    });
    return subagent;
  }

  notify(summary: string): void {
    this.#hook('session.notification', 'Notification', { summary });
  }

  endTurn(): void {
    this.#hook('agent.text', 'Stop', { summary: 'turn finished · waiting for input' });
  }

  end(): void {
    if (this.#subagent) {
      const summary = `subagent ${this.#subagent.agentType} finished`;
      this.#hook('subagent.stopped', 'SubagentStop', { summary });
    } else {
      this.#hook('session.ended', 'SessionEnd', { summary: 'session ended (prompt_input_exit)' });
    }
  }

  #hook(type: string, hook: string, fields: Fields, raw: Fields = {}): void {
    const { cwd, transcriptPath } = this.session;
    const hookInput = {
      session_id: this.id,
      transcript_path: transcriptPath,
      cwd,
      hook_event_name: hook,
      permission_mode: 'default',
      ...raw,
    };

    this.emit(type, { hook, cwd, ...fields, ...this.#subagent }, hookInput);
  }
}

/** A session in someone's terminal. */
export function startSession(db: Database, fields: SessionFields = {}): SessionScript {
  const { project: name, id = randomUUID(), ...rest } = fields;
  const { project } = ensureProject(db, name);
  sessionRow(db, id, { projectId: project.id, cwd: project.root, branch: 'main', ...rest });

  const script = new SessionScript(db, id);
  script.start();
  return script;
}

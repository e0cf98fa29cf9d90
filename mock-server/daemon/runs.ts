import { randomUUID } from 'node:crypto';
import { type Database, timestamp } from './database.ts';
import { notOk } from './errors.ts';
import { promptSummary, SessionScript } from './sessionScript.ts';
import { costOf, sessionRow } from './sessions.ts';
import type { Run } from './wire.ts';
import { acquireClaim, findClaim } from './workspace/claims.ts';
import { startProcess, stopProcess } from './workspace/resources.ts';

export interface RunFields {
  projectId: string;
  task: string;
  prompt: string;
  owner?: string;
  model?: string;
  permissionMode?: string;
}

/** Plays an agent that the daemon started. Its prompts are announced twice: by daemon and by hook. */
export class RunScript extends SessionScript {
  readonly run: Run;
  readonly #db: Database;

  constructor(db: Database, run: Run) {
    super(db, run.sessionId);
    this.run = run;
    this.#db = db;
  }

  get isLive(): boolean {
    return this.#db.runs.has(this.run.id);
  }

  #announceInput(prompt: string): void {
    this.emit('prompt.submitted', {
      via: 'swarm run send',
      summary: promptSummary(prompt),
      prompt,
    });
  }

  override prompt(text: string): void {
    this.#announceInput(text);
    super.prompt(text);
  }

  /** The first input is sent before the agent's own hooks report that it started. */
  override start(): void {
    const { id: runId, task, prompt } = this.run;
    this.emit('session.started', { kind: 'spawned', task, runId, summary: `swarm run ${task}` });
    this.#announceInput(prompt);
    super.start();
    super.prompt(prompt);
  }

  override endTurn(): void {
    super.endTurn();

    const row = sessionRow(this.#db, this.id);
    const costUsd = costOf(row) ?? 0;
    const turns = row.turns.length;
    this.run.result = { costUsd, turns, isError: false, at: timestamp(this.#db) };

    const summary = `turn done · $${costUsd.toFixed(2)} · ${turns} turns`;
    this.emit('run.result', {
      runId: this.run.id,
      task: this.run.task,
      ...this.run.result,
      summary,
    });
  }

  /** The agent exits. No `session.ended` follows, and its open asks vanish with no event. */
  override end(exitCode = 0): void {
    if (!this.isLive) return;

    const { id: runId, task, result, pid } = this.run;
    const summary = `run ${task} exited ${exitCode}`;
    forgetRun(this.#db, this.run);
    this.emit('run.result', { runId, task, exitCode, final: true, ...result, summary });
    stopProcess(this.#db, pid);
  }
}

/** Drops a run from memory, as its exit and a restart of the daemon both do. */
export function forgetRun(db: Database, run: Run): void {
  db.runs.delete(run.id);
  sessionRow(db, run.sessionId, { state: 'ended', endedAt: timestamp(db) });

  for (const { requestId } of run.pending.splice(0)) {
    db.waiting.get(requestId)?.({ askId: requestId, result: 'withdrawn' });
  }
}

export function startRun(db: Database, fields: RunFields): RunScript {
  const { projectId, task, prompt, owner = 'dashboard' } = fields;
  const { model = null, permissionMode = null } = fields;

  if ([...db.runs.values()].some((run) => run.projectId === projectId && run.task === task)) {
    throw notOk(409, `a run on ${task} is already live — stop it or send it input`);
  }

  const held = findClaim(db, projectId, task);
  const isOurs = held?.state === 'held' && held.owner === owner;
  const { worktree, branch } = isOurs ? held : acquireClaim(db, { projectId, task, owner });

  const sessionId = randomUUID();
  const id = sessionId.slice(0, 8);
  const cmd = `claude -p (run ${id})`;
  const { pid } = startProcess(db, { projectId, sessionId, owner, name: `run:${task}`, cmd });

  const run: Run = {
    id,
    sessionId,
    projectId,
    task,
    worktree,
    pid,
    owner,
    model,
    permissionMode,
    prompt,
    log: `/home/dev/.swarm/logs/${projectId}/run-${task}-${id}.log`,
    startedAt: timestamp(db),
    endedAt: null,
    exitCode: null,
    result: null,
    pending: [],
  };
  db.runs.set(id, run);

  const title = `run: ${task}`;
  sessionRow(db, sessionId, { projectId, kind: 'spawned', cwd: worktree, branch, title, model });

  const script = new RunScript(db, run);
  script.start();
  return script;
}

/** By its own id or its session's. */
export function findRun(db: Database, id: string): RunScript | undefined {
  const run = [...db.runs.values()].find((live) => live.id === id || live.sessionId === id);
  return run && new RunScript(db, run);
}

import { keepNewest } from '../../support/bounded.ts';
import { type Database, nextSerial, type ProjectRow, timestamp } from '../database.ts';
import { record } from '../eventLog.ts';
import type { GateRun, Handoff, Task } from '../wire.ts';
import { listClaims } from './claims.ts';
import { openIncident } from './incidents.ts';

const MAX_GATE_RUNS = 200;

export type GateFields = Pick<GateRun, 'projectId' | 'task' | 'gate' | 'verdict' | 'rubric'> &
  Partial<Pick<GateRun, 'evidence' | 'sessionId'>>;

export type HandoffFields = Pick<Handoff, 'task' | 'done' | 'remaining'> & Partial<Handoff>;

interface GateStatus {
  gate: string;
  verdict: GateRun['verdict'] | null;
  latest: GateRun | null;
  runs: number;
  fails: number;
}

export function recordGate(db: Database, fields: GateFields): GateRun {
  const { projectId, task, gate, verdict, rubric, evidence = null, sessionId = null } = fields;
  const run = { id: nextSerial(db), ...fields, evidence, sessionId, createdAt: timestamp(db) };
  db.gateRuns.push(run);
  keepNewest(db.gateRuns, MAX_GATE_RUNS);

  const payload = { task, gate, verdict, summary: `gate ${gate} ${verdict} on ${task}` };
  record(db, { type: 'gate.recorded', projectId, sessionId, payload });

  if (verdict === 'fail') {
    openIncident(db, {
      projectId,
      sessionId,
      rule: 'gate_failed',
      action: 'failed',
      command: `${task} · ${gate}`,
      reason: evidence ? `${rubric} — ${evidence}` : rubric,
    });
  }

  return run;
}

/** Newest first. */
export function gateRuns(db: Database, projectId: string, task: string | null): GateRun[] {
  return db.gateRuns
    .filter((run) => run.projectId === projectId && (task === null || run.task === task))
    .reverse();
}

/** Each gate that is required or was run. Its latest run decides. */
export function gateStatuses(runs: GateRun[], required: string[]): GateStatus[] {
  const gates = new Set([...required, ...runs.map((run) => run.gate)]);

  return [...gates].map((gate) => {
    const ofGate = runs.filter((run) => run.gate === gate);
    const latest = ofGate[0] ?? null;
    const fails = ofGate.filter((run) => run.verdict === 'fail').length;
    return { gate, verdict: latest?.verdict ?? null, latest, runs: ofGate.length, fails };
  });
}

export function taskBoard(db: Database, row: ProjectRow | undefined): object {
  if (!row || row.tasks.length === 0) return { source: null, tasks: [] };

  const { project, requiredGates } = row;
  const done = new Set(row.tasks.filter((task) => task.status === 'done').map((task) => task.id));
  const held = listClaims(db).filter(
    (claim) => claim.projectId === project.id && claim.state === 'held',
  );

  function describe(task: Task): object {
    const claimedBy = held.find((claim) => claim.task === task.id)?.owner ?? null;
    const gates = gateStatuses(gateRuns(db, project.id, task.id), requiredGates);
    const isUnblocked = task.depends.every((id) => done.has(id));

    return {
      ...task,
      statusText: task.status === 'active' ? 'wip' : task.status,
      claimedBy,
      ready: task.status === 'todo' && claimedBy === null && isUnblocked,
      gates: gates.map(({ latest: _latest, ...status }) => status),
      gated: gates.every(
        ({ gate, verdict }) => verdict === 'pass' || !requiredGates.includes(gate),
      ),
    };
  }

  return { source: 'TASKS.md', required: requiredGates, tasks: row.tasks.map(describe) };
}

export function recordHandoff(db: Database, row: ProjectRow, fields: HandoffFields): Handoff {
  const blank = { files: [], verify: null, by: null, sessionId: null, createdAt: timestamp(db) };
  const handoff = { ...blank, ...fields };
  row.handoffs = [handoff, ...row.handoffs.filter((earlier) => earlier.task !== handoff.task)];

  const { task, by, sessionId } = handoff;
  const payload = { task, by, summary: `handoff on ${task}` };
  record(db, { type: 'handoff.recorded', projectId: row.project.id, sessionId, payload });
  return handoff;
}

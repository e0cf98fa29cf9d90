import { isoTime } from '../support/json.ts';
import { Log } from '../support/log.ts';
import type * as wire from './wire.ts';

/** How an ask ended. `terminal` means that the terminal took over. It is not a denial. */
export interface Answer {
  askId: string;
  result: 'allowed' | 'denied' | 'answered' | 'terminal' | 'withdrawn';
  /** A denial's reason, or the answer to a question. */
  message?: string;
  /** A form's answers, by question. */
  answers?: Record<string, string>;
  by?: string;
  /** It came for a run permission that was no longer open, got HTTP 200, and changed nothing. */
  stray?: boolean;
}

export interface ProjectRow {
  project: wire.Project;
  worktrees: wire.Worktree[];
  tasks: wire.Task[];
  requiredGates: string[];
  handoffs: wire.Handoff[];
  pullRequests: wire.PullRequest[];
  /** Whether the forge's cache is filled. A listing fills it, but only for the next one. */
  pullRequestsCached: boolean;
}

export interface SessionRow {
  session: wire.WireSession;
  turns: wire.Turn[];
}

/** The turns of one hour, project, agent and model, added up. */
export interface SpendRow {
  hour: number;
  projectId: string;
  agent: string;
  model: string;
  cost: number | null;
  input: number;
  output: number;
  turns: number;
}

export class Tables {
  seq = 0;
  /** Numbers rows and pids. */
  serial = 0;
  events: wire.DaemonEvent[] = [];
  projects = new Map<string, ProjectRow>();
  sessions = new Map<string, SessionRow>();
  spend = new Map<string, SpendRow>();
  claims: wire.WireClaim[] = [];
  resources: wire.Resource[] = [];
  processes: wire.Process[] = [];
  incidents: wire.Incident[] = [];
  gateRuns: wire.GateRun[] = [];
  runs = new Map<string, wire.Run>();
  permissions = new Map<string, wire.Permission>();
  questions: wire.Question[] = [];
  messages: wire.Message[] = [];
  /** The agents that wait for an answer, by the id of their ask. */
  waiting = new Map<string, (answer: Answer) => void>();
  watchedAt = -Infinity;
}

export interface Database extends Tables {
  isNewest: boolean;
  maxEvents: number;
  now(): number;
  onEvent(event: wire.DaemonEvent): void;
  /** The answers that clients gave. */
  answers: Log<Answer>;
}

export function createDatabase(fields: Pick<Database, 'isNewest' | 'maxEvents' | 'now'>): Database {
  return { ...new Tables(), ...fields, onEvent: () => {}, answers: new Log() };
}

/** The time now, or that much later, as the daemon writes it. */
export function timestamp(db: Database, laterMs = 0): string {
  return isoTime(db.now() + laterMs);
}

export function nextSerial(db: Database): number {
  db.serial += 1;
  return db.serial;
}

/** Runs `act` with the clock held at an earlier time. */
export function backdate<Result>(db: Database, at: number, act: () => Result): Result {
  const { now } = db;
  db.now = () => at;

  try {
    return act();
  } finally {
    db.now = now;
  }
}

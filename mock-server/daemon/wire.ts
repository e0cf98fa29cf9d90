/** The daemon's records, as it serves them. Times are ISO text. */

export type Fields = Record<string, unknown>;

export interface DaemonEvent {
  seq: number;
  ts: string;
  type: string;
  projectId: string;
  sessionId: string | null;
  payload: Fields | null;
  actor?: { kind: 'human' | 'agent' | 'run'; id: string; session?: string };
  raw?: Fields;
}

export interface Project {
  id: string;
  root: string;
  commonDir: string | null;
  name: string;
  discovered: boolean;
  order: number | null;
  createdAt: string;
}

export interface Worktree {
  path: string;
  branch: string | null;
  head: string;
  main: boolean;
  dirty: number;
  ahead: number;
}

export class WireSession {
  id: string;
  projectId = 'p_unknown';
  kind: 'interactive' | 'spawned' = 'interactive';
  agent = 'claude-code';
  parentId = null;
  cwd = '';
  branch: string | null = null;
  transcriptPath: string | null;
  title: string | null = null;
  model: string | null = null;
  version: string | null = '2.1.240';
  startedAt: string;
  endedAt: string | null = null;
  lastSeenAt: string;
  last = '';
  lastType = '';
  lastText: string | null = null;
  state: 'active' | 'waiting' | 'idle' | 'ended' = 'active';
  toolCalls = 0;
  subagents = 0;
  toolCounts: Record<string, number> = {};
  stuck?: string | null;

  constructor(id: string, time: string) {
    this.id = id;
    this.transcriptPath = `/home/dev/.claude/projects/${id}.jsonl`;
    this.startedAt = time;
    this.lastSeenAt = time;
  }
}

export interface Tokens {
  input: number;
  output: number;
  cacheWrite: number;
  cacheRead: number;
  thinking: number;
}

export interface Turn extends Tokens {
  id: string;
  agentId: string | null;
  ts: string;
  model: string;
  effort: string | null;
  sidechain: boolean;
  costUsd: number | null;
  text: string;
  tools: string[];
}

export interface WireClaim {
  projectId: string;
  task: string;
  owner: string;
  worktree: string;
  branch: string;
  acquiredAt: string;
  expiresAt: string;
  releasedAt: string | null;
  state: 'held' | 'expired' | 'released' | 'reaped' | 'orphaned';
}

export interface Resource {
  name: string;
  kind: string;
  projectId: string | null;
  owner: string;
  sessionId: string | null;
  pid: number | null;
  port: number | null;
  acquiredAt: string;
  expiresAt: string | null;
  released: false;
}

export interface Process {
  pid: number;
  startTime: string | null;
  projectId: string;
  sessionId: string | null;
  kind: string;
  name: string;
  port: number | null;
  cwd: string;
  cmd: string;
  owner: string;
  log: string | null;
  startedAt: string;
  endedAt: null;
}

export interface Incident {
  seq: number;
  ts: string;
  projectId: string;
  sessionId: string | null;
  acked: string | null;
  rule: string;
  action: string;
  command: string;
  reason: string;
}

export interface GateRun {
  id: number;
  projectId: string;
  task: string;
  gate: string;
  verdict: 'pass' | 'fail';
  rubric: string;
  evidence: string | null;
  sessionId: string | null;
  createdAt: string;
}

export interface Task {
  id: string;
  title: string;
  depends: string[];
  status: 'todo' | 'active' | 'done';
  milestone: string | null;
}

export interface Handoff {
  task: string;
  done: string;
  remaining: string;
  files: string[];
  verify: string | null;
  by: string | null;
  createdAt: string;
  sessionId: string | null;
}

export interface PullRequest {
  forge: 'github' | 'gitlab';
  repo: string;
  number: number;
  title: string;
  branch: string;
  author: string;
  url: string;
  draft: boolean;
  checks: 'pass' | 'fail' | 'pending' | 'none';
  review: 'approved' | 'changes' | 'none';
  mergeable: boolean;
  createdAt: string;
  projectId: string;
  projectRoot: string;
}

/** A model's opinion of an ask. */
export interface Review {
  state: 'running' | 'done' | 'none';
  mode: 'advise' | 'decide';
  decision?: 'allow' | 'deny';
  reason?: string;
}

export interface AskedCall {
  tool: string;
  input: Fields;
  display: string;
  reason: string;
  review?: Review;
}

export interface Run {
  id: string;
  sessionId: string;
  projectId: string;
  task: string;
  worktree: string;
  pid: number;
  owner: string;
  model: string | null;
  permissionMode: string | null;
  prompt: string;
  log: string;
  startedAt: string;
  endedAt: null;
  exitCode: null;
  result: { costUsd: number; turns: number; isError: boolean; at: string } | null;
  pending: (AskedCall & { requestId: string; askedAt: string })[];
}

export interface Permission extends AskedCall {
  id: string;
  sessionId: string;
  projectId: string | null;
  rule: string | null;
  askedAt: string;
  terminalAt: string;
}

export interface Question {
  id: number;
  projectId: string;
  sessionId: string | null;
  task: string | null;
  text: string;
  options: string[];
  askedBy: string | null;
  createdAt: string;
  answer: string | null;
  answeredBy: string | null;
  answeredAt: string | null;
  deliveredAt: string | null;
}

export interface Message {
  id: number;
  projectId: string;
  task: string | null;
  sessionId: string | null;
  toKind: 'session' | 'task' | 'lead';
  from: string | null;
  fromSession: string | null;
  text: string;
  createdAt: string;
  deliveredAt: string | null;
}

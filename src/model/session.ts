import type { Item } from './item.ts';

export const SESSION_STATES = ['active', 'waiting', 'idle', 'ended'] as const;

export type SessionState = (typeof SESSION_STATES)[number];

export interface TokenCounts {
  input: number;
  output: number;
  cacheWrite: number;
  cacheRead: number;
}

/** A coding agent's session. Its fleet row has the same key. */
export interface Session extends Item {
  title: string;
  /** "Waiting" means that a turn is over. Whether it needs a person is in the decisions. */
  state: SessionState;
  projectId: string;
  project: string | null;
  /** A run is started and steered by the backend. Any other session belongs to a terminal. */
  isRun: boolean;
  /** Whether a message that is sent to it would reach its agent. */
  takesMessages: boolean;
  /** The program: "claude-code", "codex". */
  agent: string | null;
  /** Only for a session whose hooks send to the server: who owns its token, and where it runs. */
  owner?: string;
  machine?: string | null;
  model: string | null;
  branch: string | null;
  folder: string | null;
  startedAt: number;
  lastSeenAt: number;
  doing: string | null;
  toolCalls: number;
  subagentsRunning: number;
  /** Null until the backend has read the session's transcript. */
  tokens: TokenCounts | null;
  /** Null until then too, or when some model has no price. That is not the same as free. */
  costUsd: number | null;
  /** Why the backend thinks that it is going nowhere. */
  stuck: string | null;
  /** Rises with each of its events, so that a view knows when to look again. */
  revision: number;
}

export function sessionRoute(id: string): string {
  return `/sessions/${encodeURIComponent(id)}`;
}

/** "alice on laptop", for a session that may be anyone's. */
export function whereaboutsOf({ owner, machine }: Session): string | undefined {
  return owner && machine ? `${owner} on ${machine}` : owner;
}

import type { Item } from './item.ts';

export type SessionState = 'active' | 'waiting' | 'idle' | 'ended';

/** A coding agent's session. */
export interface Session extends Item {
  title: string;
  state: SessionState;
  project: string | null;
  /** Null when some model has no price, which is not the same as free. */
  costUsd: number | null;
}

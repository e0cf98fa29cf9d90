import { useMemo } from 'react';
import type { Decision } from '../../model/decision.ts';
import { useRows } from '../../store/rows.ts';

/** The open requests that hold up each agent and each task, by its key, oldest first. */
export interface Waits {
  agents: ReadonlyMap<string, Decision[]>;
  tasks: ReadonlyMap<string, Decision[]>;
}

export function useWaits(): Waits {
  const decisions = useRows('decisions');
  return useMemo(() => indexWaits(decisions), [decisions]);
}

export function indexWaits(decisions: readonly Decision[]): Waits {
  const agents = new Map<string, Decision[]>();
  const tasks = new Map<string, Decision[]>();

  const oldestFirst = decisions
    .filter(({ open }) => open)
    .sort((one, other) => one.askedAt - other.askedAt);

  for (const decision of oldestFirst) {
    for (const key of new Set(decision.waitingAgentKeys)) append(agents, key, decision);
    if (decision.taskKey !== null) append(tasks, decision.taskKey, decision);
  }

  return { agents, tasks };
}

function append(index: Map<string, Decision[]>, key: string, decision: Decision): void {
  const requests = index.get(key);

  if (requests) requests.push(decision);
  else index.set(key, [decision]);
}

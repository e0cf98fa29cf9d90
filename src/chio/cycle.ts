import { sorted } from './canonical.ts';
import type { EdgeRef } from './refusal.ts';

/**
 * The edge that closes the first cycle, if any. Chio names that edge's target, so the order of the
 * walk matters: depth first, from each id in sorted order, along edges as they are listed.
 * It keeps its own stack because a graph may be of any depth.
 */
export function findCycle(ids: Iterable<string>, edges: EdgeRef[]): EdgeRef | undefined {
  const targets = new Map<string, string[]>();
  for (const { from, to } of edges) {
    const known = targets.get(from);
    if (known) known.push(to);
    else targets.set(from, [to]);
  }

  const state = new Map<string, 'on path' | 'finished'>();
  const path: { id: string; followed: number }[] = [];
  const enter = (id: string): void => {
    state.set(id, 'on path');
    path.push({ id, followed: 0 });
  };

  for (const start of sorted(ids)) {
    if (!state.has(start)) enter(start);

    for (let step = path.at(-1); step; step = path.at(-1)) {
      const next = targets.get(step.id)?.[step.followed];
      step.followed += 1;

      if (next === undefined) {
        state.set(step.id, 'finished');
        path.pop();
      } else if (state.get(next) === 'on path') {
        return { from: step.id, to: next };
      } else if (!state.has(next)) {
        enter(next);
      }
    }
  }

  return undefined;
}

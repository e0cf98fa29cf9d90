import { sorted } from './canonical.ts';
import type { EdgeRef } from './refusal.ts';

/**
 * The edges of the first cycle, or none. Chio names the first edge's source, so the order of the
 * walk matters: depth first, from each id in sorted order, along edges as they are listed.
 * It keeps its own stack because a graph may be of any depth.
 */
export function findCycle(ids: Iterable<string>, edges: EdgeRef[]): EdgeRef[] {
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
        const loop = path.slice(path.findIndex(({ id }) => id === next));
        return loop.map(({ id }, index) => ({ from: id, to: loop[index + 1]?.id ?? next }));
      } else if (!state.has(next)) {
        enter(next);
      }
    }
  }

  return [];
}

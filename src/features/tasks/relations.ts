import type { Party } from '../../model/item.ts';
import type { Task } from '../../model/task.ts';
import type { GraphEdge } from '../../ui/graph/index.ts';

export interface Relations {
  /** Whoever asked for a task that is part of no other, by node id. */
  requesters: Map<string, Party>;
  /** A task's node id is its key. */
  edges: GraphEdge[];
}

/** Who asked for what, what is part of what, and what waits for what, among these tasks. */
export function relate(tasks: readonly Task[]): Relations {
  const keys = new Set(tasks.map(({ key }) => key));
  const requesters = new Map<string, Party>();
  const hierarchy: GraphEdge[] = [];
  const dependencies: GraphEdge[] = [];

  for (const { key, source, parentKey, requester, dependsOnKeys } of tasks) {
    if (parentKey !== null && keys.has(parentKey)) {
      hierarchy.push({ id: `into ${key}`, from: parentKey, to: key });
    } else if (requester) {
      const from = `asker ${source} ${requester.agentKey ?? requester.name}`;

      requesters.set(from, requester);
      hierarchy.push({ id: `into ${key}`, from, to: key });
    }

    for (const from of dependsOnKeys.filter((needed) => keys.has(needed))) {
      dependencies.push({
        id: JSON.stringify([from, key]),
        from,
        to: key,
        label: 'unblocks',
        tone: 'frame-alt',
      });
    }
  }

  // The graph folds a node under its first edge, which should be its parent's.
  return { requesters, edges: [...hierarchy, ...dependencies] };
}

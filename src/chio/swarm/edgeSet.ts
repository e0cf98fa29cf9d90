import type { TaskEdge } from '../records/swarm.ts';

/** Pairs of task ids. Ids may hold any character, so two are never joined into one key. */
export class EdgeSet {
  readonly #targets = new Map<string, Set<string>>();

  constructor(edges: readonly TaskEdge[] = []) {
    for (const edge of edges) this.add(edge.fromTaskId, edge.toTaskId);
  }

  add(from: string, to: string): void {
    this.#targets.set(from, (this.#targets.get(from) ?? new Set<string>()).add(to));
  }

  has(from: string, to: string): boolean {
    return this.#targets.get(from)?.has(to) ?? false;
  }
}

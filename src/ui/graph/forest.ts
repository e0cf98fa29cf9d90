import { DisjointSets } from './disjointSets.ts';
import type { GraphEdge, GraphNode } from './types.ts';

/** A node with its place in the forest. */
export interface Branch {
  node: GraphNode;
  parent: Branch | null;
  children: Branch[];
  /** Every edge that leads here, the one from the parent among them. */
  incoming: GraphEdge[];
  depth: number;
  descendants: number;
}

/** Any graph, arranged as trees so that it can be folded and listed. Nothing here recurses. */
export interface Forest {
  roots: Branch[];
  branches: Map<string, Branch>;
  edges: Map<string, GraphEdge>;
  danglingEdges: number;
}

export function growForest(nodes: readonly GraphNode[], edges: readonly GraphEdge[]): Forest {
  const forest: Forest = { roots: [], branches: new Map(), edges: new Map(), danglingEdges: 0 };

  for (const node of nodes) {
    if (forest.branches.has(node.id)) continue;

    const branch = { node, parent: null, children: [], incoming: [], depth: 0, descendants: 0 };
    forest.branches.set(node.id, branch);
  }

  hang(forest, edges);
  forest.roots = [...forest.branches.values()].filter((branch) => branch.parent === null);
  measure(forest.roots);

  return forest;
}

function hang(forest: Forest, edges: readonly GraphEdge[]): void {
  const trees = new DisjointSets<Branch>();

  for (const edge of edges) {
    if (forest.edges.has(edge.id)) continue;

    const from = forest.branches.get(edge.from);
    const to = forest.branches.get(edge.to);

    if (!from || !to) {
      forest.danglingEdges += 1;
      continue;
    }

    forest.edges.set(edge.id, edge);
    to.incoming.push(edge);

    // An edge within one tree would close a cycle, so it is drawn but is not a parent link.
    if (to.parent === null && trees.join(to, from)) {
      to.parent = from;
      from.children.push(to);
    }
  }
}

function measure(roots: Branch[]): void {
  const parentsFirst = walk(roots, () => true);

  for (const branch of parentsFirst) branch.depth = branch.parent ? branch.parent.depth + 1 : 0;

  for (const branch of parentsFirst.reverse()) {
    if (branch.parent) branch.parent.descendants += branch.descendants + 1;
  }
}

/** Branches in reading order, leaving out what lies under one that is not open. */
export function walk(roots: readonly Branch[], isOpen: (branch: Branch) => boolean): Branch[] {
  const visited: Branch[] = [];
  const waiting = roots.toReversed();

  for (let branch = waiting.pop(); branch; branch = waiting.pop()) {
    visited.push(branch);
    if (!isOpen(branch)) continue;

    for (const child of branch.children.toReversed()) waiting.push(child);
  }

  return visited;
}

import { Graph, layout as layOutRanks } from '@dagrejs/dagre';
import { cluster, hierarchy } from 'd3-hierarchy';
import { groupBy } from '../../groupBy.ts';
import { DisjointSets } from '../disjointSets.ts';
import {
  COLUMN_PITCH,
  emptyLayout,
  type Layout,
  type LayoutEdge,
  type LayoutNode,
  NODE_HEIGHT,
  NODE_WIDTH,
  ROW_GAP,
  ROW_PITCH,
} from './geometry.ts';

/** Dagre takes seconds on thousands of edges. Past this many, a graph is laid out as its trees. */
const MAX_RANKED_EDGES = 200;

/** A parent is centred on a few children, but stays in sight of the first of many. */
const MAX_PARENT_DROP = ROW_PITCH;

/** Lays out each connected part of a graph by itself. */
export function layOutBlocks(nodes: LayoutNode[], edges: LayoutEdge[]): Layout[] {
  const connected = new DisjointSets<string>();
  for (const { from, to } of edges) connected.join(to, from);

  const edgesByPart = groupBy(edges, ({ from }) => connected.leaderOf(from));
  const blocks: Layout[] = [];
  let allowance = MAX_RANKED_EDGES;

  for (const [leader, members] of groupBy(nodes, ({ id }) => connected.leaderOf(id))) {
    const links = edgesByPart.get(leader) ?? [];
    const areTrees = links.length === members.filter(({ parentId }) => parentId !== null).length;

    if (areTrees || links.length > allowance) {
      for (const block of layOutTrees(members)) blocks.push(block);
    } else {
      allowance -= links.length;
      blocks.push(layOutRanked(members, links));
    }
  }

  return blocks;
}

function layOutTrees(nodes: LayoutNode[]): Layout[] {
  const children = groupBy(nodes, ({ parentId }) => parentId);

  // Each leaf has a row to itself, which leaves room beside it for children that come later.
  const arrange = cluster<LayoutNode>()
    .nodeSize([ROW_PITCH, 1])
    .separation(() => 1);

  return (children.get(null) ?? []).map((root) => {
    const block = emptyLayout();

    // d3 grows a tree downwards and ours grow to the right, so its x is our y.
    arrange(hierarchy(root, ({ id }) => children.get(id))).eachAfter((node) => {
      const top = node.children?.[0]?.x ?? node.x;
      const bottom = node.children?.at(-1)?.x ?? node.x;
      node.x = Math.min((top + bottom) / 2, top + MAX_PARENT_DROP);

      block.points.set(node.data.id, { x: node.depth * COLUMN_PITCH, y: node.x });
    });

    return block;
  });
}

function layOutRanked(nodes: LayoutNode[], edges: LayoutEdge[]): Layout {
  // Dagre keeps its nodes as object keys, so it is given numbers in place of ids.
  const names = new Map(nodes.map(({ id }, index) => [id, String(index)]));
  const nameOf = (id: string): string => names.get(id) ?? '';
  const links = edges.filter(({ from, to }) => from !== to);

  const graph = new Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: ROW_GAP, ranksep: COLUMN_PITCH - NODE_WIDTH });

  for (const name of names.values())
    graph.setNode(name, { width: NODE_WIDTH, height: NODE_HEIGHT });
  for (const { from, to } of links) graph.setEdge(nameOf(from), nameOf(to), {});
  layOutRanks(graph);

  const block = emptyLayout();

  for (const [id, name] of names) {
    const centre: { x: number; y: number } = graph.node(name);
    block.points.set(id, { x: centre.x - NODE_WIDTH / 2, y: centre.y - NODE_HEIGHT / 2 });
  }

  for (const { id, from, to } of links) {
    // An edge between neighbouring columns has three points: its ends and its middle.
    const route: { y: number }[] = graph.edge(nameOf(from), nameOf(to)).points;
    const middle = route[Math.floor(route.length / 2)];
    if (middle && route.length > 3) block.lanes.set(id, middle.y);
  }

  return block;
}

import { type NodeHandle, Position } from '@xyflow/react';
import { useMemo, useState } from 'react';
import { shallow } from 'zustand/shallow';
import type { Folds } from '../folds.ts';
import { type Layout, NODE_HEIGHT, NODE_WIDTH } from '../layout/geometry.ts';
import type { GraphProps } from '../types.ts';
import { isSelected } from '../useOutline.ts';
import type { CardNode, LineEdge } from './elements.tsx';
import type { Mounted } from './mounting.ts';
import { routeEdge } from './route.ts';

/** Stated up front, so that edges need not wait for their nodes to be measured. */
const HANDLES: NodeHandle[] = [
  { type: 'target', position: Position.Left, x: 0, y: NODE_HEIGHT / 2 },
  { type: 'source', position: Position.Right, x: NODE_WIDTH, y: NODE_HEIGHT / 2 },
];

const SIZE = { width: NODE_WIDTH, height: NODE_HEIGHT };

type Selection = GraphProps['selection'];

/** The mounted part of the graph, as React Flow takes it. */
export function useElements(
  mounted: Mounted[],
  layout: Layout,
  folds: Folds,
  selection: Selection,
): { nodes: CardNode[]; edges: LineEdge[] } {
  const [reuseCards] = useState(() => createReuse<CardNode>());
  const [reuseLines] = useState(() => createReuse<LineEdge>());

  return useMemo(
    () => ({
      nodes: reuseCards(mounted.map((entry) => cardOf(entry, folds, selection))),
      edges: reuseLines(linesAmong(mounted, layout, selection)),
    }),
    [mounted, layout, folds, selection, reuseCards, reuseLines],
  );
}

function cardOf({ branch, point }: Mounted, folds: Folds, selection: Selection): CardNode {
  const { node, descendants } = branch;
  const chosen = isSelected(selection, 'node', node.id);

  return {
    id: node.id,
    type: 'card',
    position: point,
    ...SIZE,
    measured: SIZE,
    handles: HANDLES,
    className: 'pointer-events-auto!',
    zIndex: 3,
    data: { node, descendants, open: folds.get(node.id) === true, chosen },
  };
}

/** A dense graph has far more edges than nodes. Past this many, only those from parents are drawn. */
const MAX_MOUNTED_EDGES = 1500;

function linesAmong(mounted: Mounted[], layout: Layout, selection: Selection): LineEdge[] {
  const ends = new Map(mounted.map((entry) => [entry.branch.node.id, entry]));
  const lines: LineEdge[] = [];

  for (const { branch, point } of mounted) {
    for (const edge of branch.incoming) {
      const source = ends.get(edge.from);
      const fromParent = source?.branch === branch.parent;
      if (!source || (lines.length >= MAX_MOUNTED_EDGES && !fromParent)) continue;

      const converges = branch.incoming.length > 1;
      const { path, labelAt } = routeEdge(
        source.point,
        point,
        converges,
        layout.lanes.get(edge.id),
      );
      const chosen = isSelected(selection, 'edge', edge.id);
      const traced = [edge.from, edge.to].some((id) => isSelected(selection, 'node', id));
      const name = `${source.branch.node.title} to ${branch.node.title}`;

      lines.push({
        id: edge.id,
        type: 'line',
        source: edge.from,
        target: edge.to,
        zIndex: chosen || traced ? 2 : Number(edge.tone !== undefined),
        ariaLabel: edge.label ? `${name}: ${edge.label}` : name,
        data: { edge, path, labelX: labelAt.x, labelY: labelAt.y, chosen, traced },
      });
    }
  }

  return lines;
}

/** React Flow redraws any element that is a new object, so one that is unchanged keeps its old one. */
function createReuse<Element extends CardNode | LineEdge>(): (next: Element[]) => Element[] {
  let known = new Map<string, Element>();

  return (next) => {
    const elements = next.map((element) => {
      const old = known.get(element.id);
      const same =
        old && shallow(old.data, element.data) && shallow(old, { ...element, data: old.data });

      return same ? old : element;
    });

    known = new Map(elements.map((element) => [element.id, element]));
    return elements;
  };
}

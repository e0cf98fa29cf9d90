import type { ReactNode } from 'react';
import type { Hue, Tone } from '../tone.ts';

export type GraphTone = Tone | Hue;

export interface GraphNode {
  id: string;
  title: string;
  /** A quieter second line. */
  detail?: string;
  /** A third line, for a state in word and shape. It may hold a link. */
  status?: ReactNode;
  /** The colour of the node's cap. Colour alone must say nothing: put the word in `status`. */
  tone?: GraphTone;
  /** A share from 0 to 1, drawn as a bar. Give the figure in `detail` too. */
  meter?: number;
  /** A graph that is too large to open whole opens on these nodes. */
  urgent?: boolean;
  /** There is nothing behind it, so it cannot be selected. */
  inert?: boolean;
  attributes?: Record<`data-${string}`, string>;
}

/** A node is listed and folded under the source of the first edge that leads to it. */
export interface GraphEdge {
  id: string;
  from: string;
  to: string;
  /** A word or two. */
  label?: string;
  tone?: GraphTone;
}

export interface GraphSelection {
  kind: 'node' | 'edge';
  id: string;
}

export interface GraphProps {
  /** Names the graph for screen readers. */
  label: string;
  /** Of nodes or edges that share an id, the first is drawn. */
  nodes: readonly GraphNode[];
  /** An edge with an end that is not among the nodes is counted, not drawn. */
  edges: readonly GraphEdge[];
  selection?: GraphSelection | null;
  onSelect?: (selection: GraphSelection) => void;
  /** Whether edges can be selected as well as nodes. */
  selectableEdges?: boolean;
  /** The canvas's height, in pixels or as CSS. The list is as tall as its rows. */
  height?: number | string;
}

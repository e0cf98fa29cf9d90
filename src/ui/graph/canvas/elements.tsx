import {
  type Edge,
  type EdgeProps,
  Handle,
  type Node,
  type NodeProps,
  Position,
} from '@xyflow/react';
import { clsx } from 'clsx';
import { createContext, type ReactElement, useContext } from 'react';
import { TEXT_COLOUR } from '../../tone.ts';
import { FoldButton } from '../FoldButton.tsx';
import { NodeCard } from '../NodeCard.tsx';
import type { GraphEdge, GraphNode, GraphProps } from '../types.ts';

export type CardNode = Node<
  { node: GraphNode; descendants: number; open: boolean; chosen: boolean },
  'card'
>;

export type LineEdge = Edge<
  {
    edge: GraphEdge;
    path: string;
    labelX: number;
    labelY: number;
    chosen: boolean;
    /** One of its ends is selected. */
    traced: boolean;
  },
  'line'
>;

export interface CardActions {
  select: GraphProps['onSelect'];
  toggle(id: string): void;
  /** Pans to a node that is out of sight. */
  show(id: string): void;
}

export const CardActionsContext = createContext<CardActions | null>(null);

/** Longer labels would run under the next node. The tooltip and the list have them whole. */
const MAX_LABEL_LENGTH = 9;

function Card({ id, data }: NodeProps<CardNode>): ReactElement {
  const actions = useContext(CardActionsContext);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: only listens for focus on the buttons within
    <div
      className="h-full text-[15px] [--spacing:4px]"
      onFocus={({ target }) => target.matches(':focus-visible') && actions?.show(id)}
    >
      <Handle type="target" position={Position.Left} isConnectable={false} className="invisible" />
      <NodeCard node={data.node} selected={data.chosen} clipped onSelect={actions?.select} />
      <Handle type="source" position={Position.Right} isConnectable={false} className="invisible" />

      {data.descendants > 0 && (
        <FoldButton
          title={data.node.title}
          descendants={data.descendants}
          open={data.open}
          onClick={() => actions?.toggle(id)}
          className="absolute top-1/2 left-full h-6 min-w-6 -translate-x-3 -translate-y-1/2"
        />
      )}
    </div>
  );
}

function Line({ data }: EdgeProps<LineEdge>): ReactElement | null {
  if (!data) return null;

  const { edge, path, labelX, labelY, chosen, traced } = data;
  const { label, tone } = edge;
  const plain = traced ? 'text-text' : 'text-line';
  const colour = tone ? TEXT_COLOUR[tone] : plain;

  return (
    <g fill="none" className={chosen ? 'text-text' : colour}>
      {label && <title>{label}</title>}
      <path d={path} stroke="transparent" strokeWidth={20} />
      <path d={path} stroke="currentColor" strokeWidth={chosen ? 4 : 2} />

      {label && (
        <text
          x={labelX + 6}
          y={labelY - 6}
          className={clsx(
            'fill-current stroke-4 stroke-ground text-[12px] [paint-order:stroke]',
            !tone && !chosen && 'text-muted',
          )}
        >
          {label.length > MAX_LABEL_LENGTH ? `${label.slice(0, MAX_LABEL_LENGTH - 1)}…` : label}
        </text>
      )}
    </g>
  );
}

export const NODE_TYPES = { card: Card };
export const EDGE_TYPES = { line: Line };

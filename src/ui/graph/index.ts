export { Graph } from './Graph.tsx';
export type { GraphEdge, GraphNode, GraphProps, GraphSelection, GraphTone } from './types.ts';

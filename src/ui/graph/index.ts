export { Graph } from './Graph.tsx';
export { preloadGraph } from './preload.ts';
export type { GraphEdge, GraphNode, GraphProps, GraphSelection, GraphTone } from './types.ts';

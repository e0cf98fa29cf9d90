/** Every node is the same size, so that no change of text or status can move one. In pixels. */
export const NODE_WIDTH = 232;
export const NODE_HEIGHT = 80;

export const COLUMN_GAP = 96;
export const ROW_GAP = 16;

export const COLUMN_PITCH = NODE_WIDTH + COLUMN_GAP;
export const ROW_PITCH = NODE_HEIGHT + ROW_GAP;

/** A node's top left corner. */
export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface LayoutNode {
  id: string;
  parentId: string | null;
}

export interface LayoutEdge {
  id: string;
  from: string;
  to: string;
}

export interface Layout {
  points: Map<string, Point>;
  /** For an edge that skips a column, a height at which it can pass between the nodes there. */
  lanes: Map<string, number>;
}

export function emptyLayout(): Layout {
  return { points: new Map(), lanes: new Map() };
}

/** The space that nodes at these points take up. */
export function boundsOf(points: Iterable<Point>): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];

  for (const { x, y } of points) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + NODE_WIDTH);
    bottom = Math.max(bottom, y + NODE_HEIGHT);
  }

  if (left === Infinity) return { x: 0, y: 0, width: 0, height: 0 };

  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** Copies a layout into another, moved by an offset. */
export function paste(target: Layout, source: Layout, offset: Point): void {
  for (const [id, { x, y }] of source.points) {
    target.points.set(id, { x: x + offset.x, y: y + offset.y });
  }

  for (const [id, y] of source.lanes) target.lanes.set(id, y + offset.y);
}

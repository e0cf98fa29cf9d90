import { useViewportStore } from '@xyflow/react';
import { type ReactNode, useMemo } from 'react';
import { formatCount } from '../../format.ts';
import type { Branch } from '../forest.ts';
import type { Point } from '../layout/geometry.ts';
import { overlaps } from './mounting.ts';

interface OutOfSightProps {
  shown: Branch[];
  points: ReadonlyMap<string, Point>;
}

/** The view never follows an arrival, so it must say when there is more than it shows. */
export function OutOfSight({ shown, points }: OutOfSightProps): ReactNode {
  const placed = useMemo(
    () => shown.flatMap(({ node }) => points.get(node.id) ?? []),
    [shown, points],
  );

  const count = useViewportStore(({ transform: [x, y, zoom], width, height }) => {
    const sight = { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
    return placed.reduce((sum, point) => sum + Number(!overlaps(point, sight)), 0);
  });

  return (
    count > 0 && (
      <span className="ml-2 text-muted">{formatCount(count)} out of sight: drag to pan.</span>
    )
  );
}

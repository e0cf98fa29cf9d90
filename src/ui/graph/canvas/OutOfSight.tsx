import { useViewportStore } from '@xyflow/react';
import type { ReactNode } from 'react';
import { formatCount } from '../../format.ts';
import { isWithin, type Placed } from './mounting.ts';

/** The view never follows an arrival, so it must say when there is more than it shows. */
export function OutOfSight({ placed }: { placed: Placed }): ReactNode {
  const count = useViewportStore(({ transform: [x, y, zoom], width, height }) => {
    const sight = { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
    let outside = 0;

    for (const { point } of placed.values()) outside += Number(!isWithin(point, sight));
    return outside;
  });

  if (count === 0) return null;

  return <span className="ml-2 text-muted">{formatCount(count)} out of sight: drag to pan.</span>;
}

import { useCallback, useEffect, useRef, useState } from 'react';
import type { Branch } from '../forest.ts';
import { placeInWorker } from '../layout/client.ts';
import { emptyLayout, type Layout, paste } from '../layout/geometry.ts';
import type { LayoutRequest } from '../layout/place.ts';

/** The user's request for a new layout, in which the anchor, if there is one, stays where it is. */
interface Tidying {
  anchorId: string | null;
}

interface LaidOut {
  layout: Layout;
  /** Rises whenever the layout has nothing in common with the last, and needs framing anew. */
  generation: number;
  tidying: Tidying | null;
}

/**
 * A view's data comes in several pieces, and placing each around the last gives a poor layout. So for
 * this long after its first layout, a graph that nobody has touched is laid out afresh.
 */
const SETTLING_MS = 3000;

export interface Placement extends Omit<LaidOut, 'tidying'> {
  tidy(anchorId: string | null): void;
  /** Pins the layout at once, because the user has started to use the graph. */
  settle(): void;
}

/** Places nodes as they appear. Once it has settled, they move only when `tidy` is called. */
export function useLayout(
  shown: Branch[],
  aspect: number | null,
  onFailure: () => void,
): Placement {
  const [placed, setPlaced] = useState<LaidOut>({
    layout: emptyLayout(),
    generation: 0,
    tidying: null,
  });

  const [tidying, setTidying] = useState<Tidying | null>(null);
  const working = useRef(false);
  const settlesAt = useRef(Infinity);

  useEffect(() => {
    const { layout, generation } = placed;
    const isPlaced = ({ node }: Branch): boolean => layout.points.has(node.id);
    const wish = tidying === placed.tidying ? null : tidying;

    // Each answer runs this again, so whatever arrived meanwhile goes in the next request.
    if (working.current || aspect === null || (!wish && shown.every(isPlaced))) return;
    working.current = true;

    const isSettling = (): boolean => performance.now() < settlesAt.current;
    const settling = !wish && generation > 0 && isSettling();
    const unrelated = wish ? wish.anchorId === null : settling || !shown.some(isPlaced);
    const pinned = wish || settling ? emptyLayout() : layout;

    placeInWorker(requestFor(shown, pinned, aspect)).then((next) => {
      working.current = false;
      settlesAt.current = Math.min(settlesAt.current, performance.now() + SETTLING_MS);

      // The graph settled while this was worked out, so ask again with its nodes pinned.
      if (settling && !isSettling()) return setPlaced({ ...placed });

      setPlaced({
        layout: wish?.anchorId ? anchored(next, layout, wish.anchorId) : next,
        generation: generation + Number(unrelated),
        tidying,
      });
    }, onFailure);
  }, [shown, aspect, placed, tidying, onFailure]);

  const tidy = useCallback((anchorId: string | null): void => setTidying({ anchorId }), []);

  const settle = useCallback((): void => {
    settlesAt.current = 0;
  }, []);

  return { layout: placed.layout, generation: placed.generation, tidy, settle };
}

function requestFor(shown: Branch[], pinned: Layout, aspect: number): LayoutRequest {
  const ids = new Set(shown.map(({ node }) => node.id));

  return {
    nodes: shown.map(({ node, parent }) => ({ id: node.id, parentId: parent?.node.id ?? null })),
    edges: shown
      .flatMap(({ incoming }) => incoming)
      .filter(({ from }) => ids.has(from))
      .map(({ id, from, to }) => ({ id, from, to })),
    pinned,
    aspect,
  };
}

function anchored(next: Layout, previous: Layout, anchorId: string): Layout {
  const [now, before] = [next.points.get(anchorId), previous.points.get(anchorId)];
  if (!now || !before) return next;

  const moved = emptyLayout();
  paste(moved, next, { x: before.x - now.x, y: before.y - now.y });

  return moved;
}

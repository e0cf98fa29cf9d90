import { useReactFlow, useReactFlowStoreApi, useShallow, useViewportStore } from '@xyflow/react';
import { useMemo } from 'react';
import { type Box, NODE_HEIGHT, NODE_WIDTH, type Point } from '../layout/geometry.ts';

export const MIN_ZOOM = 0.25;

/** A graph opens no smaller than this, so that it can be read, even if not all of it fits. */
export const READABLE_ZOOM = 0.75;

/** It opens smaller still, if that brings its urgent nodes into sight. */
export const URGENT_ZOOM = 0.55;

/** Room for a selection's outline on the left, and for a fold button on the right. */
const MARGIN = 8;
const OVERHANG = 48;

/** The window moves in steps of this size, so most frames of a pan mount nothing. */
const WINDOW_STEP = 256;

export interface Camera {
  /** The largest zoom at which all of this is in sight. */
  zoomToFit(bounds: Box): number;
  frame(bounds: Box, minZoom: number): void;
  /** Pans to a node, unless it is wholly in sight. */
  show(point: Point): void;
}

export function useCamera(): Camera {
  const flow = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();

  return useMemo(() => {
    function zoomToFit(bounds: Box): number {
      const { width, height } = viewportStore.getState();

      return Math.min(
        (width - 2 * MARGIN) / (bounds.width + OVERHANG),
        (height - 2 * MARGIN) / bounds.height,
      );
    }

    return {
      zoomToFit,

      frame(bounds, minZoom) {
        const { height } = viewportStore.getState();
        const zoom = Math.max(minZoom, Math.min(1, zoomToFit(bounds)));
        const top = Math.max(MARGIN, (height - bounds.height * zoom) / 2);

        flow.setViewport({ x: MARGIN - bounds.x * zoom, y: top - bounds.y * zoom, zoom });
      },

      show(point) {
        const { width, height, transform } = viewportStore.getState();
        const [x, y, zoom] = transform;
        const [left, top] = [point.x * zoom + x, point.y * zoom + y];
        const [spareWidth, spareHeight] = [width - NODE_WIDTH * zoom, height - NODE_HEIGHT * zoom];

        flow.setViewport({
          x: left < 0 || left > spareWidth ? x - left + spareWidth / 2 : x,
          y: top < 0 || top > spareHeight ? y - top + spareHeight / 2 : y,
          zoom,
        });
      },
    };
  }, [flow, viewportStore]);
}

/** The part of the graph that is in sight, rounded outwards. */
export function useWindow(): Box {
  return useViewportStore(
    useShallow(({ transform: [x, y, zoom], width, height }) => ({
      x: Math.floor(-x / zoom / WINDOW_STEP) * WINDOW_STEP,
      y: Math.floor(-y / zoom / WINDOW_STEP) * WINDOW_STEP,
      width: (Math.ceil(width / zoom / WINDOW_STEP) + 1) * WINDOW_STEP,
      height: (Math.ceil(height / zoom / WINDOW_STEP) + 1) * WINDOW_STEP,
    })),
  );
}

/** The canvas's width over its height, once it has been measured. */
export function useAspect(): number | null {
  return useViewportStore(({ width, height }) => (width > 0 && height > 0 ? width / height : null));
}

import { ReactFlow, ReactFlowProvider, useReactFlow } from '@xyflow/react';
import '@xyflow/react/base.css';
import { type ReactElement, useEffect, useEffectEvent, useMemo, useRef } from 'react';
import { createPortal } from 'react-dom';
import { Tool } from '../Tool.tsx';
import type { GraphProps } from '../types.ts';
import type { Outline } from '../useOutline.ts';
import './canvas.css';
import { type CardActions, CardActionsContext, EDGE_TYPES, NODE_TYPES } from './elements.tsx';
import { extentOf } from './extent.ts';
import { chooseMounted, placedAmong } from './mounting.ts';
import { OutOfSight } from './OutOfSight.tsx';
import {
  MIN_ZOOM,
  READABLE_ZOOM,
  URGENT_ZOOM,
  useAspect,
  useCamera,
  useWindow,
} from './useCamera.ts';
import { useElements } from './useElements.ts';
import { useLayout } from './useLayout.ts';

interface CanvasProps extends GraphProps {
  outline: Outline;
  /** Where the canvas's own controls go. */
  toolbar: HTMLElement | null;
  onFailure: () => void;
}

export default function Canvas(props: CanvasProps): ReactElement {
  return (
    <ReactFlowProvider>
      <Flow {...props} />
    </ReactFlowProvider>
  );
}

function Flow(props: CanvasProps): ReactElement {
  const { outline, selection, onSelect, selectableEdges, toolbar, onFailure } = props;
  const { shown, folds, selectedId, toggle } = outline;

  const flow = useReactFlow();
  const camera = useCamera();
  const window = useWindow();
  const aspect = useAspect();
  const { layout, generation, tidy, settle } = useLayout(shown, aspect, onFailure);

  const placed = useMemo(() => placedAmong(shown, layout.points), [shown, layout]);
  const mounted = useMemo(() => chooseMounted(placed, window), [placed, window]);
  const { nodes, edges } = useElements(mounted, layout, folds, selection);

  // Read through a ref, so that a new layout or handler does not redraw every card.
  const latest = useRef({ layout, onSelect });

  useEffect(() => {
    latest.current = { layout, onSelect };
  });

  const selectable = onSelect !== undefined;

  const actions = useMemo<CardActions>(
    () => ({
      select: selectable ? (chosen) => latest.current.onSelect?.(chosen) : undefined,

      toggle(id) {
        toggle(id);
        tidy(id);
      },

      show(id) {
        const point = latest.current.layout.points.get(id);
        if (point) camera.show(point);
      },
    }),
    [selectable, toggle, tidy, camera],
  );

  const frameAfresh = useEffectEvent((): void => {
    const all = [...placed.values()];
    const urgent = all.filter(({ branch }) => branch.node.urgent);
    const whole = extentOf(all, layout);

    // Urgent trees are laid out first, so what is needed runs from the top left corner.
    const { x, y, width, height } = urgent.length > 0 ? extentOf(urgent, layout) : whole;
    const needed = { ...whole, width: x + width - whole.x, height: y + height - whole.y };
    const least = urgent.length > 0 ? URGENT_ZOOM : READABLE_ZOOM;

    camera.frame(whole, Math.max(least, Math.min(READABLE_ZOOM, camera.zoomToFit(needed))));

    const first = selectedId ?? (urgent[0] ?? all[0])?.branch.node.id;
    if (first !== undefined) actions.show(first);
  });

  useEffect(() => {
    if (generation > 0) frameAfresh();
  }, [generation]);

  const selectedAndPlaced =
    selectedId !== null && layout.points.has(selectedId) ? selectedId : null;

  // Selecting often opens a pane, which narrows the canvas a moment later.
  useEffect(() => {
    if (selectedAndPlaced !== null && aspect !== null) actions.show(selectedAndPlaced);
  }, [selectedAndPlaced, aspect, actions]);

  const tools = (
    <span className="contents" onClickCapture={settle}>
      <Tool onClick={() => flow.zoomIn()}>Zoom in</Tool>
      <Tool onClick={() => flow.zoomOut()}>Zoom out</Tool>
      <Tool onClick={() => camera.frame(extentOf([...placed.values()], layout), MIN_ZOOM)}>
        Fit
      </Tool>
      <Tool onClick={() => tidy(null)}>Tidy</Tool>
      <OutOfSight placed={placed} />
    </span>
  );

  return (
    <CardActionsContext value={actions}>
      {toolbar && createPortal(tools, toolbar)}

      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onEdgeClick={selectableEdges ? (_, { id }) => onSelect?.({ kind: 'edge', id }) : undefined}
        className={selectableEdges ? 'graph-canvas graph-canvas-edges' : 'graph-canvas'}
        onPointerMoveCapture={settle}
        onPointerDownCapture={settle}
        onWheelCapture={settle}
        onFocusCapture={settle}
        forceColorMode="dark"
        zIndexMode="manual"
        minZoom={MIN_ZOOM}
        maxZoom={1.5}
        // The wheel scrolls the page, as it does everywhere else. A pinch or Ctrl + wheel zooms.
        zoomOnScroll={false}
        preventScrolling={false}
        zoomOnDoubleClick={false}
        // Nothing here is edited, and the cards' own buttons take the focus and the keys.
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        selectionKeyCode={null}
        multiSelectionKeyCode={null}
        panActivationKeyCode={null}
      />
    </CardActionsContext>
  );
}

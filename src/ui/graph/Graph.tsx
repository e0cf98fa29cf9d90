import { type ReactElement, useCallback, useRef, useState } from 'react';
import { ErrorBoundary } from '../ErrorBoundary.tsx';
import { formatCount, plural } from '../format.ts';
import { lazy, Suspense } from '../lazy.tsx';
import { Loading } from '../states.tsx';
import { useIsPhone } from '../useMedia.ts';
import { GraphList } from './GraphList.tsx';
import { Tool } from './Tool.tsx';
import type { GraphProps } from './types.ts';
import { useOutline } from './useOutline.ts';

const Canvas = lazy(() => import('./canvas/Canvas.tsx'));

/** All of the window but the frame and the controls above the canvas. */
const ENLARGED_HEIGHT = 'calc(100dvh - 15rem)';

/**
 * Draws nodes and edges from left to right, or lists them. A node stays where it was first put,
 * so give the element a new `key` when it is to show a different graph.
 */
export function Graph(props: GraphProps): ReactElement {
  const { label, height = 420 } = props;
  const outline = useOutline(props);
  const [listed, setListed] = useState(useIsPhone());
  const [enlarged, setEnlarged] = useState(false);
  const [failed, setFailed] = useState(false);
  const [toolbar, setToolbar] = useState<HTMLElement | null>(null);

  const end = useRef<HTMLDivElement>(null);

  const fallBackToList = useCallback((): void => {
    setFailed(true);
    setListed(true);
  }, []);

  const { branches, danglingEdges } = outline.forest;
  const folded = branches.size - outline.shown.length;

  const notes = [
    folded > 0 && `${formatCount(folded)} of ${formatCount(branches.size)} folded.`,
    danglingEdges > 0 && `Not drawn: ${plural(danglingEdges, 'edge')} with a missing end.`,
    failed && 'The layout could not be worked out. Reload the page to draw the graph.',
  ];

  return (
    <figure aria-label={label} className="m-0 min-w-0">
      <div className="relative mb-2 flex flex-wrap items-center gap-1">
        {!failed && (
          <Tool onClick={() => setListed(!listed)}>{listed ? 'Show graph' : 'Show list'}</Tool>
        )}
        {!listed && (
          <Tool onClick={() => setEnlarged(!enlarged)}>{enlarged ? 'Shrink' : 'Enlarge'}</Tool>
        )}
        <span ref={setToolbar} className="contents" />
        <span className="ml-2 text-muted empty:hidden">{notes.filter(Boolean).join(' ')}</span>
        <button
          type="button"
          onClick={() => end.current?.focus()}
          className="link sr-only focus:not-sr-only"
        >
          Skip the graph
        </button>
      </div>

      {listed ? (
        <GraphList {...props} outline={outline} />
      ) : (
        <div
          style={{ height, minHeight: enlarged ? ENLARGED_HEIGHT : 0 }}
          className="border-rule border-y"
        >
          <ErrorBoundary subject="The graph">
            <Suspense fallback={<Loading>Drawing the graph</Loading>}>
              <Canvas {...props} outline={outline} toolbar={toolbar} onFailure={fallBackToList} />
            </Suspense>
          </ErrorBoundary>
        </div>
      )}
      <div ref={end} tabIndex={-1} />
    </figure>
  );
}

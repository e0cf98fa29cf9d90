import clsx from 'clsx';
import { isValidElement, type ReactNode, useEffect, useRef } from 'react';
import { Button } from './Button.tsx';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { ScrollArea, useOpenAtTop } from './ScrollArea.tsx';
import { useKeys } from './useKeys.ts';

interface SplitProps {
  /** The list. It keeps its place while a detail opens and closes. */
  children: ReactNode;
  /** Null when nothing is selected. Key it by the selection. */
  detail: ReactNode;
  /** Names the detail pane: "Agent". */
  detailLabel: string;
  onClose: () => void;
}

/**
 * A whole view: a list, with the selected item beside it or, on a narrow screen, in its place.
 * Each side scrolls by itself, and each is a container for `@md:` and the like.
 */
export function Split({ children, detail, detailLabel, onClose }: SplitProps): ReactNode {
  const open = Boolean(detail);

  // Choosing a second item leaves the focus in the list.
  useKeys(({ key }) => key === 'Escape' && onClose(), open);

  return (
    <div className="absolute inset-0 flex">
      <ScrollArea className={clsx('view-padding flex-1', open && 'max-lg:invisible')}>
        <div className="@container flex min-h-full flex-col">{children}</div>
      </ScrollArea>
      {open && (
        <Pane label={detailLabel} onClose={onClose}>
          {detail}
        </Pane>
      )}
    </div>
  );
}

function Pane(props: { label: string; onClose: () => void; children: ReactNode }): ReactNode {
  const { label, onClose, children } = props;
  const close = useRef<HTMLButtonElement>(null);

  // The pane is after a long list in the tab order, so focus goes to it and later returns.
  useEffect(() => {
    const opener = document.activeElement;
    close.current?.focus({ preventScroll: true });

    return () => {
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, []);

  return (
    <ScrollArea
      as="section"
      aria-label={label}
      className="view-padding bg-ground max-lg:absolute max-lg:inset-0 lg:w-[clamp(26rem,42%,52rem)]"
    >
      <div className="mb-3 flex items-center gap-2.5">
        <span className="edged h-4 w-4.5 rounded-l-full bg-frame" />
        <span className="lcars text-frame">{label}</span>
        <span className="h-1 flex-1 rounded-r-full bg-frame" />
        <Button ref={close} small onClick={onClose}>
          Close
        </Button>
      </div>
      <Detail key={isValidElement(children) ? children.key : null}>{children}</Detail>
    </ScrollArea>
  );
}

function Detail({ children }: { children: ReactNode }): ReactNode {
  useOpenAtTop();

  return (
    <div className="@container flex flex-col gap-5">
      <ErrorBoundary subject="This detail">{children}</ErrorBoundary>
    </div>
  );
}

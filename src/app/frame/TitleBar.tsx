import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useConfig } from '../../store/config.ts';
import { reportFailure, showOverlay } from '../../store/overlays.ts';
import { openJournal, useViewMode } from '../../store/travel.ts';

const BLOCK =
  'edged flex h-6 items-center justify-center whitespace-nowrap px-1.5 font-display text-ground ' +
  'uppercase sm:px-3.5';

export function TitleBar({ title }: { title: string }): ReactNode {
  const { demo, readOnly, now } = useConfig();
  const inPast = useViewMode() === 'past';

  return (
    <header className="frame-top">
      <button
        type="button"
        onClick={() => document.getElementById('view')?.focus()}
        className="lcars sr-only z-10 bg-text text-ground focus:not-sr-only focus:absolute focus:px-4"
      >
        Skip to content
      </button>

      <div className="frame-bar stub" />
      <div className="frame-bar" />
      {demo && <ModeLabel>Demo data</ModeLabel>}
      {readOnly && <ModeLabel>Read-only</ModeLabel>}
      {now !== undefined && <ModeLabel>Clock held</ModeLabel>}
      {!inPast && (
        <button
          type="button"
          onClick={() => reportFailure('Time travel', openJournal())}
          className={clsx(BLOCK, 'bg-control max-md:hidden')}
        >
          Rewind
        </button>
      )}
      <button
        type="button"
        aria-keyshortcuts="Control+K"
        onClick={() => showOverlay({ kind: 'palette' })}
        className={clsx(
          BLOCK,
          'relative bg-control max-sm:after:absolute max-sm:after:-inset-x-1 max-sm:after:-top-1 max-sm:after:h-11',
        )}
      >
        Search<span className="max-lg:hidden">&nbsp;· Ctrl K</span>
      </button>
      <h1
        aria-live="polite"
        className="lcars whitespace-nowrap px-1 text-frame max-sm:leading-none sm:-mt-1.5 sm:px-2.5 sm:text-title"
      >
        {title}
      </h1>
      <div className="frame-bar cap" />
    </header>
  );
}

/** A label for a mode that applies to the whole page, such as read-only. */
function ModeLabel({ children }: { children: ReactNode }): ReactNode {
  return <span className={clsx(BLOCK, 'bg-frame-alt')}>{children}</span>;
}

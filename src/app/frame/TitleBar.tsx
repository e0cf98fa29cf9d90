import type { ReactNode } from 'react';
import { useConfig } from '../../store/config.ts';

export function TitleBar({ title }: { title: string }): ReactNode {
  const { demo, readOnly, now } = useConfig();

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
      {demo && <Standing>Demo data</Standing>}
      {readOnly && <Standing>Read-only</Standing>}
      {now !== undefined && <Standing>Clock held</Standing>}
      <h1 className="lcars whitespace-nowrap px-1 text-frame max-sm:leading-none sm:-mt-1.5 sm:px-2.5 sm:text-title">
        {title}
      </h1>
      <div className="frame-bar cap" />
    </header>
  );
}

/** A label that stays for as long as it is true of everything on the screen. */
function Standing({ children }: { children: ReactNode }): ReactNode {
  return (
    <span className="edged flex h-6 items-center whitespace-nowrap bg-frame-alt px-1.5 font-display text-ground uppercase sm:px-3.5">
      {children}
    </span>
  );
}

import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Link as RouteLink } from 'wouter';
import { describeCompleteness, describeLink } from '../../features/settings/index.ts';
import type { Link } from '../../model/link.ts';
import { useLiveRows } from '../../store/rows.ts';
import { Explained } from '../../ui/Explained.tsx';
import { plural } from '../../ui/format.ts';
import { Status } from '../../ui/Status.tsx';

const COMPLETENESS =
  'A gap is a time in which this page may have missed events. A refused frame is a message that ' +
  'could not be read. An evicted item was dropped to save memory. Settings lists each one.';

/** Each link's state, which leads to its diagnosis, and whether anything is known to be missing. */
export function StatusBar(): ReactNode {
  const links = useLiveRows('links');
  const gaps = links.flatMap((link) => link.gaps).length;

  return (
    <footer className="frame-bottom">
      <div className="frame-bar stub" />
      <div className="frame-bar max-w-14 max-lg:hidden" />

      <RouteLink
        to="/settings"
        className="flex min-h-6 min-w-0 items-center gap-x-3 overflow-hidden whitespace-nowrap max-sm:flex-wrap sm:px-2 lg:gap-x-5 lg:px-3"
      >
        {links.map((link) => (
          <LinkState key={link.key} link={link} />
        ))}
        {links.length === 0 && <span className="truncate text-muted">No source is configured</span>}
      </RouteLink>

      {links.length > 0 && (
        <Explained
          meaning={COMPLETENESS}
          className={clsx('px-2 max-lg:shrink-0 lg:shrink-[99]', gaps === 0 && 'max-lg:hidden')}
        >
          {gaps > 0 && (
            <Status signal="warning" className="lg:hidden">
              {plural(gaps, 'gap')}
            </Status>
          )}
          <span className="text-muted max-lg:hidden">{describeCompleteness(links)}</span>
        </Explained>
      )}

      <div className="frame-bar" />
      <div className="frame-bar cap" />
    </footer>
  );
}

function LinkState({ link }: { link: Link }): ReactNode {
  const { word, signal } = describeLink(link);

  return (
    <span data-link={link.id} data-state={link.state} className="flex min-w-0 lg:shrink-0">
      <Status signal={signal}>
        <span className="flex gap-1">
          <span className="truncate">{link.name}</span>{' '}
          <span className={signal === 'live' ? 'max-lg:sr-only' : undefined}>{word}</span>
          {link.detail !== null && <span className="max-xl:hidden"> · {link.detail}</span>}
        </span>
      </Status>
    </span>
  );
}

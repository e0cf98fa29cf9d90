import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { blindSpotsOf } from '../../model/link.ts';
import { useLiveRows, useRows } from '../../store/rows.ts';
import { formatCount } from '../../ui/format.ts';
import { VIEWS, type View } from '../views.ts';

/** On a phone these stand in the bottom row, and the rest wait behind "More". */
const ALWAYS_SHOWN = 3;

const BLOCK =
  'lcars edged relative flex items-end justify-end px-2.5 pb-1 text-ground -outline-offset-5 ' +
  'outline-ground hover:opacity-85 max-sm:h-11 max-sm:px-1.5 max-sm:text-body ' +
  'sm:min-h-7 sm:shrink sm:basis-14 short:px-1 short:text-body forced-colors:aria-[current]:underline';

export function Navigation({ current }: { current: View | undefined }): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const waiting = useWaiting();
  const links = useRows('links');
  const views = VIEWS.filter((view) => view.hasSource?.(links) ?? true);
  const isBehindMore = views.slice(ALWAYS_SHOWN).some((view) => view === current);

  return (
    <nav aria-label="Views" className="frame-nav">
      {views.map((view, index) => {
        const count = view.route === '/decisions' ? waiting : null;

        return (
          <Link
            key={view.route}
            to={view.route}
            aria-current={view === current ? 'page' : undefined}
            onClick={() => setExpanded(false)}
            className={clsx(
              BLOCK,
              fillOf(view === current, (count?.open ?? 0) > 0),
              index >= ALWAYS_SHOWN && (expanded ? 'max-sm:-order-1' : 'max-sm:hidden'),
              index === 0 && 'max-sm:col-start-1',
            )}
          >
            {view.label}
            {count && <Count {...count} />}
          </Link>
        );
      })}

      <button
        type="button"
        aria-expanded={expanded}
        onClick={() => setExpanded(!expanded)}
        className={clsx(BLOCK, 'sm:hidden', isBehindMore && !expanded ? 'bg-text' : 'bg-frame-alt')}
      >
        {expanded ? 'Less' : 'More'}
      </button>
      <div className="flex-1 bg-frame-alt forced-color-adjust-none max-sm:hidden short:hidden" />
    </nav>
  );
}

function fillOf(current: boolean, waiting: boolean): string {
  if (current) return 'bg-text';
  return waiting ? 'bg-attention' : 'bg-control';
}

interface Waiting {
  open: number;
  /** Some source cannot see all of its requests just now. */
  atLeast: boolean;
}

/** Always uses live data: a request that arrives during time travel must still be counted. */
function useWaiting(): Waiting {
  const decisions = useLiveRows('decisions');
  const links = useLiveRows('links');

  return {
    open: decisions.filter((decision) => decision.open).length,
    atLeast: links.some((link) => blindSpotsOf(link).length > 0),
  };
}

function Count({ open, atLeast }: Waiting): ReactNode {
  return (
    <span
      data-open-decisions={open}
      title={atLeast ? 'More requests may be waiting. Open Decisions to see why.' : undefined}
      className="absolute top-0.5 left-1.5 sm:left-2.5 short:top-0 short:left-1"
    >
      <span className="sr-only">{atLeast ? ', open: at least ' : ', open: '}</span>
      {formatCount(open)}
      {atLeast && <span aria-hidden="true">+</span>}
    </span>
  );
}

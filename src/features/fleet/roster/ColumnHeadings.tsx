import clsx from 'clsx';
import type { ReactNode } from 'react';
import { changeQueryString } from '../../../ui/url.ts';
import type { RosterQuery, SortKey } from './query.ts';

export function ColumnHeadings({ query }: { query: RosterQuery }): ReactNode {
  return (
    <div className="max-sm:hidden">
      <div className="roster-row h-8 border-line border-b text-muted">
        <Heading sort="name" label="Agent" query={query} />
        <Heading sort="state" label="State" query={query} />
        <Heading sort="directory" label="Directory" query={query} />
        <Heading sort="doing" label="Doing" query={query} className="@max-[42rem]:hidden" />
        <span className="@max-[62rem]:hidden">Activity</span>
        <Heading sort="seen" label="Seen" query={query} className="@max-[32rem]:hidden" />
      </div>
    </div>
  );
}

interface HeadingProps {
  sort: SortKey;
  label: string;
  query: RosterQuery;
  className?: string;
}

function Heading({ sort, label, query, className }: HeadingProps): ReactNode {
  const chosen = query.sort === sort;
  const reversed = chosen && query.descending;

  return (
    <button
      type="button"
      aria-label={`Sort by ${label}${reversed ? ', reversed' : ''}`}
      aria-pressed={chosen}
      onClick={() => changeQueryString({ sort: chosen && !reversed ? `-${sort}` : sort })}
      className={clsx(
        'flex h-7 items-center gap-1.5 hover:text-text aria-pressed:text-text',
        className,
      )}
    >
      {label}
      {chosen && (
        <svg
          viewBox="0 0 10 10"
          aria-hidden="true"
          className={clsx('size-2.5', reversed && 'rotate-180')}
        >
          <path d="M0 8h10L5 2Z" fill="currentColor" />
        </svg>
      )}
    </button>
  );
}

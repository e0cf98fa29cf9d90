import type { ActivityFilter } from '../../model/activity.ts';
import { SOURCE_IDS } from '../../store/config.ts';
import { changeQueryString } from '../../ui/url.ts';

export const NO_FILTER = {
  q: null,
  source: null,
  agent: null,
  project: null,
  type: null,
  thread: null,
  from: null,
  to: null,
  failed: null,
};

export function readFilter(query: URLSearchParams): ActivityFilter {
  const text = (name: keyof typeof NO_FILTER): string | undefined => query.get(name) || undefined;

  return {
    text: text('q'),
    source: SOURCE_IDS.find((id) => id === text('source')),
    agent: text('agent'),
    project: text('project'),
    type: text('type'),
    thread: text('thread'),
    from: readTime(text('from')),
    to: readTime(text('to')),
    failedOnly: text('failed') === '1' || undefined,
  };
}

export function countSet({ titles: _titles, ...filter }: ActivityFilter): number {
  return Object.values(filter).filter((value) => value !== undefined).length;
}

export function setTimeRange(from: number | undefined, to: number | undefined): void {
  changeQueryString({ from: writeTime(from), to: writeTime(to) });
}

/** An ISO time. One with no zone is local, as a date field gives it. */
export function readTime(text: string | undefined): number | undefined {
  // `Date.parse` would take a bare day as UTC.
  const at = Date.parse(text?.replace(/^\d{4}-\d\d-\d\d$/, '$&T00:00') ?? '');
  return Number.isNaN(at) ? undefined : at;
}

function writeTime(at: number | undefined): string | null {
  return at === undefined ? null : new Date(at).toISOString();
}

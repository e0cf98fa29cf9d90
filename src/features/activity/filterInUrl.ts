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

  const source = SOURCE_IDS.find((id) => id === text('source'));
  const from = readTime(text('from'));
  const to = readTime(text('to'));
  const failed = text('failed') === '1' || undefined;

  const unknown = Object.entries({ source, from, to, failed }).flatMap(([name, value]) =>
    value === undefined && query.get(name) ? name : [],
  );

  return {
    text: text('q'),
    source,
    agent: text('agent'),
    project: text('project'),
    type: text('type'),
    thread: text('thread'),
    from,
    to,
    failedOnly: failed,
    unknown: unknown.length > 0 ? unknown : undefined,
  };
}

export function countSet({ titles: _titles, unknown = [], ...filter }: ActivityFilter): number {
  return unknown.length + Object.values(filter).filter((value) => value !== undefined).length;
}

export function setTimeRange(from: number | undefined, to: number | undefined): void {
  changeQueryString({ from: writeTime(from), to: writeTime(to) });
}

/** `Date.parse` alone finds a date in almost any text. */
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[-+ ]\d\d:?\d\d)?)?$/i;

/** An ISO time. One with no zone is local, as a date field gives it. */
export function readTime(text: string | undefined): number | undefined {
  const [, day, time = '00:00', zone = ''] = ISO_TIME.exec(text ?? '') ?? [];

  // A bare day would be taken as UTC, and an address turns the plus of an offset into a space.
  const at = day ? Date.parse(`${day}T${time}${zone.replace(' ', '+')}`) : Number.NaN;
  return Number.isNaN(at) ? undefined : at;
}

function writeTime(at: number | undefined): string | null {
  return at === undefined ? null : new Date(at).toISOString();
}

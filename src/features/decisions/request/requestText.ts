import type { RequestCard } from '../../../model/decision.ts';

/** All that a request says, for checks that look at the whole of it. */
export function requestText({ title, exhibits, facts, criteria, form }: RequestCard): string {
  return [
    title,
    ...exhibits.flatMap((exhibit) =>
      exhibit.kind === 'diff'
        ? [exhibit.path, exhibit.before, exhibit.after]
        : [exhibit.label, exhibit.text],
    ),
    ...facts.map(({ value }) => value),
    ...criteria,
    ...form.flatMap(({ question, options }) => [question, ...options.map(({ label }) => label)]),
  ].join('\n');
}

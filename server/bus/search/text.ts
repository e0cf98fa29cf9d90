import type { Activity, ActivityFilter } from '../../../src/model/activity.ts';

/*
 * What a filter needs an event's text to hold, and that text. They only narrow a search:
 * `matcherFor`, which the page uses too, has the last word.
 */

/** Stands in the text of an event that may count as a failure. */
const FAILED = '\uE000!\uE000';

/** What both JSON and a `like` pattern leave as it is, and both databases can match in any case. */
const PLAIN_WORD = /[\w./-]+/g;

/** What JSON spells in another way. */
const ESCAPED = /["\\\p{Cc}\p{Cs}]/u;

export function wordsNeededBy(filter: ActivityFilter): string[] {
  const { text = '', agent, project, type, thread, failedOnly } = filter;

  return [...text.split(/\s+/), agent, project, type, thread, failedOnly && FAILED]
    .flatMap((word) => (word ? word.split(ESCAPED) : []))
    .filter(Boolean);
}

/** All that a filter looks at, apart from the event as it came. */
export function rowTextOf(activity: Activity, mayHaveFailed: boolean): string {
  const { summary, actor, type, project, thread } = activity;
  const mark = mayHaveFailed ? FAILED : '';

  return [summary, actor.name, actor.agentKey, type, project, thread, mark].join('\n');
}

export function plainWordsIn(text: string): string[] {
  return text.match(PLAIN_WORD)?.map((word) => word.toLowerCase()) ?? [];
}

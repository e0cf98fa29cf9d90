import type { Activity, ActivityFilter } from '../../model/activity.ts';

/** Tests all of a filter but its time range, which a sorted list answers faster. */
export function matcherFor(filter: ActivityFilter): (event: Activity) => boolean {
  if (filter.unknown) return () => false;

  const { source, agent, project, type, thread, failedOnly, text = '', titles = [] } = filter;
  const words = text
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => wordFinder(word, titles));

  return (event) =>
    (!source || event.source === source) &&
    (!agent || event.actor.agentKey === agent || event.actor.name === agent) &&
    (!project || event.project === project) &&
    (!type || event.type === type || event.type.startsWith(`${type}.`)) &&
    (!thread || event.thread === thread) &&
    (!failedOnly || event.failed) &&
    (!filter.withoutHeartbeats || event.type !== 'presence.heartbeat') &&
    words.every((occursIn) => occursIn(event));
}

/** A case-insensitive pattern avoids a lower-case copy of every event. */
function wordFinder(word: string, titles: [string, string][]): (event: Activity) => boolean {
  const inText = literally(word);
  // The original is JSON text, where quotes and backslashes are escaped.
  const inJson = literally(JSON.stringify(word).slice(1, -1));
  const titled = new Set(titles.filter(([, title]) => inText.test(title)).map(([key]) => key));

  return (event) =>
    inJson.test(event.original) ||
    inText.test(event.summary) ||
    inText.test(event.actor.name) ||
    (titled.size > 0 && titled.has(event.actor.agentKey ?? '')) ||
    inText.test(event.type) ||
    inText.test(event.project ?? '');
}

function literally(text: string): RegExp {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
}

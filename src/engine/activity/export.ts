import type { Activity, ActivityFilter } from '../../model/activity.ts';
import { parseJson } from '../../protocol/json.ts';
import type { ActivityLog } from './log.ts';
import { Search } from './search.ts';

/** The events that match, oldest first, as JSON Lines. */
export function exportActivity(log: ActivityLog, filter: ActivityFilter): Blob {
  const search = new Search(log, { filter, offset: 0, limit: 0 }, () => {});
  const lines = search.all(filter).map((event) => `${JSON.stringify(recordOf(event))}\n`);
  search.close();

  return new Blob(lines, { type: 'application/jsonl' });
}

function recordOf(event: Activity): object {
  const original = parseJson(event.original);

  return {
    time: new Date(event.at).toISOString(),
    source: event.source,
    id: event.id,
    type: event.type,
    actor: event.actor.name,
    project: event.project,
    thread: event.thread,
    failed: event.failed,
    summary: event.summary,
    evidence: event.evidence,
    flags: event.flags,
    shape: event.shape,
    original: original === undefined ? event.original : original,
  };
}

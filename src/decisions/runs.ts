import { type Actor, displayName } from './actor.ts';
import { close, withAlarm } from './lifecycle.ts';
import {
  hasUnusedApproval,
  isOpen,
  productionTargetIn,
  type RequestRecord,
  type RunStatus,
} from './record.ts';
import { withDelivery } from './ruling.ts';

/* What was done about a request. It is recorded beside the ruling, and never changes it. */

export interface RunReport {
  status: RunStatus;
  sender: Actor;
  at: number;
  note: string | null;
  /** One run may be announced as a task and as a deploy, but as each only once. */
  stream: 'task' | 'deploy';
  /** Where the report itself says that the work runs, whatever was requested. */
  place: 'production' | 'elsewhere' | 'unstated';
}

export function announcementOf({ stream, sender }: Pick<RunReport, 'stream' | 'sender'>): string {
  return `${stream} ${sender.key}`;
}

export function reportRun(record: RequestRecord, report: RunReport): RequestRecord {
  const { status, sender, at, note } = report;
  const { outcome } = record;

  // Calling off work that never began is no outcome.
  if (status === 'canceled' && outcome === null) return withDelivery(record, 'completed');

  const isNewRun = startsRun(record, report);
  const judged = judge(record, report, isNewRun);
  if (!isNewRun && outcome !== null && outcome.status !== 'started') return judged;

  const earlier = isNewRun ? [] : (outcome?.starts ?? []);
  const starts = status === 'started' ? [...earlier, announcementOf(report)] : earlier;
  const noted = { status, by: displayName(sender), at, note, starts };

  // An agent that gives up on a request that has lapsed did not go ahead.
  const after = isNewRun || isOpen(judged) ? proceed(judged, at) : judged;

  return withApprovalDelivered({ ...after, outcome: noted }, report);
}

/** A blocked task that starts again is the same run. */
export function pauseRun(
  record: RequestRecord,
  report: Pick<RunReport, 'stream' | 'sender'>,
): RequestRecord {
  const { outcome } = record;
  if (outcome?.status !== 'started') return record;

  const starts = outcome.starts.filter((start) => start !== announcementOf(report));
  return { ...record, outcome: { ...outcome, starts } };
}

export function unapprovedStart(record: RequestRecord, by: string, at: number): RequestRecord {
  const text = `${by} went ahead in production, and no unused approval covered it.`;
  return withAlarm(record, { cause: 'unapproved', text, at });
}

/** Work that completes must have started, even if it never said so. A failure need not have. */
function startsRun({ outcome }: RequestRecord, { status, stream }: RunReport): boolean {
  if (status === 'completed') return outcome === null || !hasRun(outcome);
  if (status !== 'started') return false;

  return outcome?.status !== 'started' || outcome.starts.some((start) => start.startsWith(stream));
}

function hasRun({ status, starts }: NonNullable<RequestRecord['outcome']>): boolean {
  return status === 'started' || status === 'completed' || starts.length > 0;
}

function judge(record: RequestRecord, report: RunReport, isNewRun: boolean): RequestRecord {
  const { at } = report;
  const by = displayName(report.sender);
  const wasProduction = productionTargetIn(record) !== null;

  if (isNewRun && (record.state === 'denied' || record.state === 'revoked')) {
    const what = record.state === 'denied' ? 'this request was denied' : 'the approval was revoked';
    return withAlarm(record, {
      cause: 'after-denial',
      text: `${by} went ahead although ${what}.`,
      at,
    });
  }

  const isUnapproved = wasProduction
    ? isNewRun && !hasUnusedApproval(record, at)
    : report.place === 'production' && report.status === 'started';

  return isUnapproved ? unapprovedStart(record, by, at) : record;
}

function proceed(record: RequestRecord, at: number): RequestRecord {
  if (record.ruling !== null) return record;
  return close(
    record,
    record.state === 'violation' ? 'violation' : 'proceeded',
    record.closedAt ?? at,
  );
}

function withApprovalDelivered(record: RequestRecord, { status, note }: RunReport): RequestRecord {
  if (record.delivery?.choice !== 'approve') return record;
  if (status === 'completed') return withDelivery(record, 'completed');

  const failure = status === 'failed' ? `The work failed: ${note ?? 'no reason given'}` : null;
  return withDelivery(record, 'accepted', failure);
}

import { close, withAlarm } from './lifecycle.ts';
import {
  hasUnusedApproval,
  productionTargetIn,
  type RequestRecord,
  type RunStatus,
} from './record.ts';
import { withDelivery } from './ruling.ts';

/* What was done about a request. It is recorded beside the ruling, and never changes it. */

export interface RunReport {
  status: RunStatus;
  by: string;
  at: number;
  note: string | null;
  /** One run may be announced in several ways, as a task and as a deploy, but in each only once. */
  announcement: string;
  /** The report itself names production, whatever was requested. */
  isProduction: boolean;
}

const MAX_ANNOUNCEMENTS = 10;

export function reportRun(record: RequestRecord, report: RunReport): RequestRecord {
  const { status, by, at, note, announcement } = report;
  const { outcome } = record;

  // Calling off work that never began is no outcome.
  if (status === 'canceled' && outcome === null) return withDelivery(record, 'completed');

  const isNewRun = startsRun(record, report);
  const judged = judge(record, report, isNewRun);
  if (!isNewRun && outcome !== null && outcome.status !== 'started') return judged;

  const earlier = isNewRun ? [] : (outcome?.starts ?? []);
  const starts = status === 'started' ? [...earlier, announcement] : earlier;
  const noted = { status, by, at, note, starts: starts.slice(-MAX_ANNOUNCEMENTS) };

  return withApprovalDelivered({ ...proceed(judged, at), outcome: noted }, report);
}

/** A blocked task that starts again is the same run. */
export function pauseRun(record: RequestRecord, announcement: string): RequestRecord {
  const { outcome } = record;
  if (outcome?.status !== 'started') return record;

  const starts = outcome.starts.filter((start) => start !== announcement);
  return { ...record, outcome: { ...outcome, starts } };
}

export function unapprovedStart(record: RequestRecord, by: string, at: number): RequestRecord {
  const text = `${by} went ahead in production, and no unused approval covered it.`;
  return withAlarm(record, { cause: 'unapproved', text, at });
}

/** Work that completes must have started, even if it never said so. A failure need not have. */
function startsRun({ outcome }: RequestRecord, { status, announcement }: RunReport): boolean {
  if (status === 'completed') return outcome === null || !hasRun(outcome);
  if (status !== 'started') return false;

  return outcome?.status !== 'started' || outcome.starts.includes(announcement);
}

function hasRun({ status, starts }: NonNullable<RequestRecord['outcome']>): boolean {
  return status === 'completed' || starts.length > 0;
}

function judge(record: RequestRecord, report: RunReport, isNewRun: boolean): RequestRecord {
  const { by, at } = report;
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
    : report.isProduction && report.status === 'started';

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

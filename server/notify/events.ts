import { isOpen, type RequestRecord } from '../../src/decisions/record.ts';

export const NOTIFY_EVENTS = ['opened', 'alarm', 'reminder', 'settled'] as const;

export type NotifyEvent = (typeof NOTIFY_EVENTS)[number];

export const DEFAULT_EVENTS: NotifyEvent[] = ['opened', 'alarm'];

const LONGEST_WARNING_MS = 5 * 60_000;

/** What a change to a request is news of. A reminder is queued as it opens, to be sent later. */
export function eventsIn(record: RequestRecord, before: RequestRecord | undefined): NotifyEvent[] {
  const events: NotifyEvent[] = [];

  // One that had expired in a broker's backlog may still have an agent waiting on it.
  const cameLate = record.origin === 'bus' && record.state === 'expired';

  if (before === undefined && (isOpen(record) || cameLate)) events.push('opened');
  if (before === undefined && remindAt(record) !== null) events.push('reminder');
  if (before && isOpen(before) && !isOpen(record)) events.push('settled');
  if (before?.revocation === null && record.revocation !== null) events.push('settled');
  if (hasNewAlarm(record, before)) events.push('alarm');

  return events;
}

/** When a third of its time is left, but no sooner than five minutes before its end. */
export function remindAt(record: RequestRecord): number | null {
  const { deadline, arrivedAt } = record;
  if (deadline === null || !isOpen(record) || deadline.at <= arrivedAt) return null;

  return Math.round(deadline.at - Math.min((deadline.at - arrivedAt) / 3, LONGEST_WARNING_MS));
}

function hasNewAlarm({ alarms }: RequestRecord, before: RequestRecord | undefined): boolean {
  const standing = before?.alarms.filter(({ acknowledged }) => acknowledged === null) ?? [];

  return alarms.some(
    ({ cause, acknowledged }) => !acknowledged && !standing.some((old) => old.cause === cause),
  );
}

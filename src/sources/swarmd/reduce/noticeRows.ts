import type { Decision } from '../../../model/decision.ts';
import { decisionRow } from '../../../model/decisionRow.ts';
import { keyOf, knownFacts } from '../../../model/item.ts';
import type { Projected } from '../../../model/projection.ts';
import type { Ask } from '../inputs.ts';
import { askerOf, sessionFields } from './askRows.ts';
import type { Call } from './calls.ts';

/** Closing a terminal sends no event. Newer daemons end a silent session after this long. */
export const NOTICE_LIFETIME_MS = 6 * 60 * 60_000;

export interface Notice {
  rowId: string;
  seq: number;
  sessionId: string;
  origin: Ask['origin'];
  at: number;
  arrivedAt: number;
  /** The call, as much of it as the stream gave. */
  shown: string;
  clipped: boolean;
  reason: string | null;
  rule: string | null;
  call: Call | null;
  end: 'went-ahead' | 'moved-on' | null;
}

const ENDINGS = {
  'went-ahead': 'The call ran, so it was allowed in the terminal.',
  'moved-on': 'The session moved on. The daemon is not told what was answered.',
};

export function noticeRow(notice: Notice, now: number): Projected<Decision> {
  const { origin, call, shown, end } = notice;
  const lapsesAt = notice.at + NOTICE_LIFETIME_MS;
  const open = end === null && now < lapsesAt;

  const row = decisionRow({
    key: keyOf('swarmd', notice.rowId),
    // Questions are numbered too.
    id: `notice-${notice.seq}`,
    source: 'swarmd',
    origin: 'daemon',
    ...askerOf(notice.sessionId, origin, call),
    ...sessionFields(notice.sessionId, open),
    title: `${call?.tool ?? 'A prompt'} in ${origin.name}`,
    facts: knownFacts([
      { label: 'Project', value: origin.project },
      { label: 'Branch', value: origin.branch, mono: true },
      { label: 'Folder', value: origin.folder, mono: true },
      { label: 'Rule', value: notice.rule, mono: true },
      { label: 'Why it asks', value: notice.reason },
      { label: 'Afterwards', value: end && ENDINGS[end] },
    ]),
    exhibits: shown
      ? [{ kind: 'command', label: 'Call', text: shown, clipped: notice.clipped }]
      : [],
    kind: 'notice',
    state: 'terminal',
    revision: notice.rowId,
    askedAt: notice.at,
    arrivedAt: notice.arrivedAt,
    open,
    caveats: ["Answer in the session's own terminal. The daemon cannot take this answer."],
  });

  return { row, recheckAt: open ? lapsesAt : undefined };
}

import { displayName, isHuman } from './actor.ts';
import { withdraw } from './lifecycle.ts';
import { isOpen, isParty, type RequestRecord, type RunStatus } from './record.ts';
import { withDelivery } from './ruling.ts';
import { pauseRun, type RunReport, reportRun } from './runs.ts';

/* What an agent's report on a bus does to the request that it is about. */

export interface BusReport extends Omit<RunReport, 'status'> {
  status: RunStatus | 'acknowledged' | 'refused' | 'blocked';
  parent: string | undefined;
}

export function hearReport(record: RequestRecord, report: BusReport): RequestRecord {
  const { status, sender, parent, at, note, stream } = report;
  const { delivery } = record;
  const isReplyToAnswer = parent !== undefined && parent === delivery?.answerId;

  if (status === 'blocked') return pauseRun(record, report);
  if (status === 'acknowledged') return isReplyToAnswer ? withDelivery(record, 'accepted') : record;
  if (status === 'refused') return isReplyToAnswer ? withDelivery(record, 'refused', note) : record;

  if (status === 'canceled' && isOpen(record)) {
    const why = `${displayName(sender)} withdrew it${note ? `: ${note}` : '.'}`;
    return isParty(record, sender) ? withdraw(record, at, why) : record;
  }

  // An agent may complete a denial as it would any command. That is no run.
  const denials = [
    record.state === 'denied' ? record.ruling?.answerId : undefined,
    record.revocation?.id,
  ];

  if (status === 'completed' && stream === 'task' && parent && denials.includes(parent)) {
    return withDelivery(record, 'completed');
  }

  return isBelieved(record, report) ? reportRun(record, { ...report, status }) : record;
}

/** Any agent can reveal that work ran, but only those involved can say that it came to nothing. */
function isBelieved(record: RequestRecord, { status, sender, stream }: BusReport): boolean {
  if (status === 'started' || status === 'completed')
    return stream === 'deploy' || !isHuman(sender);

  return isParty(record, sender) || record.outcome?.by === displayName(sender);
}

import { decisionOf } from '../../src/decisions/decision.ts';
import type { RequestRecord } from '../../src/decisions/record.ts';
import { decisionRoute } from '../../src/model/decision.ts';
import type { RequestView } from '../../src/protocol/httpRequest.ts';
import { urlBelow } from '../address.ts';

/** `consoleUrl` must not hold an access key. */
export function viewOf(record: RequestRecord, consoleUrl: string): RequestView {
  const decision = decisionOf(record, record.arrivedAt);
  const { ruling, revocation, outcome } = record;
  const answer = revocation ?? ruling;
  const failed = decision.checks.find(({ result, binding }) => binding && result === 'fail');
  const withdrawal = record.state === 'withdrawn' ? record.remarks.at(-1) : undefined;

  return {
    id: record.id,
    thread: record.thread,
    title: decision.title,
    state: record.state,
    open: decision.open,
    revision: record.revision,
    url: urlBelow(consoleUrl, decisionRoute(decision)).href,
    approvers: ruling?.approvers ?? [],
    decidedBy: answer?.by ?? null,
    verified: ruling && ruling.basis === 'verified',
    reason: answer ? answer.reason : (withdrawal ?? failed?.label ?? null),
    receipt: answer?.receipt ?? null,
    outcome: outcome?.status ?? null,
    alarm: decision.alarm?.text ?? null,
  };
}

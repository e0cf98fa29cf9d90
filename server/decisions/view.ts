import { decisionOf } from '../../src/decisions/decision.ts';
import type { RequestRecord } from '../../src/decisions/record.ts';
import { decisionRoute } from '../../src/model/decision.ts';
import { urlBelow } from '../address.ts';

/** A request as the HTTP API gives it. */
export interface RequestView {
  id: string;
  thread: string;
  title: string;
  state: string;
  /** False once it no longer waits for a person. A violation may still be denied. */
  open: boolean;
  revision: string;
  url: string;
  approvers: string[];
  decidedBy: string | null;
  verified: boolean | null;
  reason: string | null;
  receipt: string | null;
  outcome: string | null;
  alarm: string | null;
}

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

import type { Decision } from '../../../model/decision.ts';
import type { Projected } from '../../../model/projection.ts';
import { excess } from '../../kit/boundedMap.ts';
import type { AnswerRecord, Approval } from '../input.ts';
import type { ApprovalContext } from './approvalCard.ts';
import { approvalDecision, type HeldApproval, stateOf } from './approvalDecision.ts';

/** Requests that need nobody any more. Open ones count against no cap. */
export const MAX_SETTLED = 5_000;

/** The approvals that ValkyrAI holds, and what was done about them from this console. */
export class ApprovalIndex {
  readonly #approvals = new Map<string, HeldApproval>();
  readonly #attempts = new Map<string, AnswerRecord>();
  readonly #context: ApprovalContext;

  constructor(context: ApprovalContext) {
    this.#context = context;
  }

  decisionOf(id: string, now: number): Projected<Decision> | null {
    const held = this.#approvals.get(id);
    if (held === undefined) return null;

    return approvalDecision(held, { ...this.#context, attempt: this.#attempts.get(id), now });
  }

  approval(id: string): Approval | undefined {
    return this.#approvals.get(id)?.approval;
  }

  pendingApprovals(): Approval[] {
    return [...this.#approvals.values()]
      .map(({ approval }) => approval)
      .filter((approval) => stateOf(approval) === 'pending');
  }

  attempt(id: string): AnswerRecord | undefined {
    return this.#attempts.get(id);
  }

  /** Each of these two returns whether anything changed. */
  noteApproval(news: Approval, arrivedAt: number): boolean {
    const held = this.#approvals.get(news.id);
    const before = held?.approval;

    // A slow poll must not reopen what a quicker reply has settled.
    if (before && before.status !== 'gone' && stateOf(before) !== 'pending') {
      if (stateOf(news) === 'pending' || news.status === 'gone') return false;
    }

    const sameAction = before?.actionDigest === news.actionDigest;
    const approval = { ...news, ask: news.ask ?? (sameAction ? before?.ask : undefined) };
    if (JSON.stringify(approval) === JSON.stringify(before)) return false;

    this.#approvals.set(news.id, { approval, firstSeenAt: held?.firstSeenAt ?? arrivedAt });
    return true;
  }

  noteAttempt(attempt: AnswerRecord): boolean {
    if (attempt.serial <= (this.#attempts.get(attempt.decision)?.serial ?? 0)) return false;

    this.#attempts.set(attempt.decision, attempt);
    return true;
  }

  /** Lets go of the oldest settled approvals once there are too many, and returns their ids. */
  trimApprovals(): string[] {
    if (this.#approvals.size <= MAX_SETTLED * 1.1) return [];

    const settled = [...this.#approvals.values()].filter(
      ({ approval }) => stateOf(approval) !== 'pending',
    );

    const oldest = excess(settled, MAX_SETTLED, (a, b) => a.firstSeenAt - b.firstSeenAt);
    const ids = oldest.map(({ approval }) => approval.id);

    for (const id of ids) this.#approvals.delete(id);
    for (const id of ids) this.#attempts.delete(id);

    return ids;
  }

  holds(id: string): boolean {
    return this.#approvals.has(id);
  }
}

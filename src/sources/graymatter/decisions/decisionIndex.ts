import type { Decision } from '../../../model/decision.ts';
import type { Projected } from '../../../model/projection.ts';
import { excess } from '../../kit/boundedMap.ts';
import type { AnswerRecord, Approval } from '../input.ts';
import { hasFlag, type Step } from '../tasks/step.ts';
import { MAX_SETTLED, type Timelines } from '../tasks/timelines.ts';
import { breachIn } from './alarm.ts';
import { approvalDecision, type HeldApproval, stateOf } from './approvalDecision.ts';
import { busDecision } from './busDecision.ts';
import type { CardContext } from './card.ts';
import { withOwnAnswer } from './delivery.ts';
import { unaskedNotice, waitingNotice } from './notices.ts';
import { isAsk, newestRequest } from './verdict.ts';

/** Every way that this backend asks a person, and what was done about it from this console. */
export class DecisionIndex {
  readonly #approvals = new Map<string, HeldApproval>();
  readonly #attempts = new Map<string, AnswerRecord>();
  readonly #acknowledged = new Map<string, Set<string>>();
  readonly #timelines: Timelines;
  readonly #context: CardContext;

  constructor(timelines: Timelines, context: CardContext) {
    this.#timelines = timelines;
    this.#context = context;
  }

  /** The server's own record outranks a thread that takes the same id. */
  decisionOf(id: string, now: number): Projected<Decision> | null {
    const attempt = this.#attempts.get(id);
    const context = { ...this.#context, attempt, acknowledged: this.#acknowledged.get(id), now };

    const held = this.#approvals.get(id);
    if (held !== undefined) return approvalDecision(held, context);

    const thread = this.#timelines.get(id);
    if (!thread?.holdsDecision) return null;

    const answerable = this.requestIn(id);
    if (answerable !== undefined) return busDecision(thread, answerable, context);

    const waiting = thread.steps.findLast((step) => hasFlag(step, 'awaits-approval'));
    if (waiting !== undefined) return { row: waitingNotice(thread, waiting, context) };

    const legacy = thread.steps.findLast(isAsk);
    if (legacy !== undefined) return busDecision(thread, legacy, context);

    const start = thread.steps.find((step) => hasFlag(step, 'starts-production'));
    const row = start && unaskedNotice(thread, start, context);

    return row ? { row } : null;
  }

  /** The newest request in a thread that can be answered on the bus. */
  requestIn(id: string): Step | undefined {
    return newestRequest(this.#timelines.get(id)?.steps ?? [], this.#context.guardrails);
  }

  alarmIn(id: string): string | undefined {
    const steps = withOwnAnswer(this.#timelines.get(id)?.steps ?? [], this.#attempts.get(id));
    return breachIn(steps, this.#context.guardrails)?.id;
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

  /** Each of these three returns whether anything changed. */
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

  acknowledge(id: string, alarm: string): boolean {
    const alarms = this.#acknowledged.get(id) ?? new Set();
    if (alarms.has(alarm)) return false;

    this.#acknowledged.set(id, alarms.add(alarm));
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
    for (const id of ids) this.forget(id);

    return ids;
  }

  holds(id: string): boolean {
    return this.#approvals.has(id) || this.#timelines.get(id)?.holdsDecision === true;
  }

  /** Drops what was done about a decision that is no longer held. */
  forget(id: string): void {
    if (this.holds(id)) return;

    this.#attempts.delete(id);
    this.#acknowledged.delete(id);
  }
}

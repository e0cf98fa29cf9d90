import { CONFIRM_WITHIN_MS } from '../../model/decision.ts';

/** When an answer that nothing has confirmed starts to read "unconfirmed". */
export function ackDeadline(sentAt: number): number {
  return sentAt + CONFIRM_WITHIN_MS;
}

/** Knows which answers are being sent, and when each has waited too long for confirmation. */
export class AnswerTracker {
  readonly #inFlight = new Set<string>();
  readonly #timers = new Map<string, ReturnType<typeof setTimeout>>();

  isSending(id: string): boolean {
    return this.#inFlight.has(id);
  }

  /** The answer counts as being sent until `send` settles. */
  track<Result>(id: string, send: () => Promise<Result>): Promise<Result> {
    this.#inFlight.add(id);
    return send().finally(() => this.#inFlight.delete(id));
  }

  /** Replaces the answer's last timeout. Unlike `ackDeadline`, it works while the clock is held. */
  startAckTimeout(id: string, onTimeout: () => void): void {
    clearTimeout(this.#timers.get(id));

    const timer = setTimeout(() => {
      this.#timers.delete(id);
      onTimeout();
    }, CONFIRM_WITHIN_MS);

    this.#timers.set(id, timer);
  }

  close(): void {
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }
}

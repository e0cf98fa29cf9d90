import { setTimeout as sleep } from 'node:timers/promises';
import { type Decision, decisionRoute, lagOfLateArrival } from '../../src/model/decision.ts';
import type { Table } from '../../src/model/table.ts';
import { retryDelayMs } from '../../src/sources/kit/retry.ts';
import { urlBelow } from '../address.ts';
import { errorMessage } from '../userError.ts';

const TIMEOUT_MS = 10_000;
const ATTEMPTS = 4;

/** A flood of requests must not become a flood of memory, or of messages for hours to come. */
const MAX_WAITING = 200;

/** Calls `notifyUrl` as each decision opens. Only a title and a link leave the server. */
export class Webhook {
  readonly #url: string;
  readonly #consoleUrl: string;
  readonly #log: (line: string) => void;
  readonly #closed = new AbortController();
  #queue: Promise<void> = Promise.resolve();
  #waiting = 0;

  /** `consoleUrl` must not hold the access key. */
  constructor(url: string, consoleUrl: string, log: (line: string) => void) {
    this.#url = url;
    this.#consoleUrl = consoleUrl;
    this.#log = log;
  }

  /** Decisions that are open already are taken as announced. */
  follow(decisions: Table<Decision>): void {
    const announced = new Set(
      decisions
        .all()
        .filter(needsNotice)
        .map(({ key }) => key),
    );

    decisions.subscribe((key) => {
      const decision = decisions.get(key);

      if (!decision || !needsNotice(decision)) {
        announced.delete(key);
      } else if (!announced.has(key)) {
        announced.add(key);
        this.#enqueue(decision);
      }
    });
  }

  close(): void {
    this.#closed.abort();
  }

  #enqueue(decision: Decision): void {
    if (this.#waiting >= MAX_WAITING) {
      this.#log(`notifyUrl was not told of a decision: ${MAX_WAITING} calls are waiting already.`);
      return;
    }

    const link = urlBelow(this.#consoleUrl, decisionRoute(decision)).href;
    const body = JSON.stringify({ title: decision.title, link });

    this.#waiting += 1;
    this.#queue = this.#queue.then(async () => {
      await this.#deliver(body);
      this.#waiting -= 1;
    });
  }

  async #deliver(body: string): Promise<void> {
    for (let attempt = 1; !this.#closed.signal.aborted; attempt++) {
      const fault = await this.#post(body);
      if (fault === null || this.#closed.signal.aborted) return;

      if (attempt === ATTEMPTS) {
        // A webhook's address is often its only secret, so it stays out of the log.
        this.#log(`notifyUrl was not told of a decision, after ${ATTEMPTS} tries: ${fault}`);
        return;
      }

      await sleep(retryDelayMs(attempt), undefined, { ref: false });
    }
  }

  /** Null on success, else what went wrong. */
  async #post(body: string): Promise<string | null> {
    try {
      const response = await fetch(this.#url, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body,
        redirect: 'manual',
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });

      await response.body?.cancel();
      return response.ok ? null : `HTTP ${response.status}`;
    } catch (error) {
      return errorMessage(error instanceof Error ? (error.cause ?? error) : error);
    }
  }
}

/** One that arrives already expired still has an agent waiting on it. */
function needsNotice(decision: Decision): boolean {
  return decision.open || lagOfLateArrival(decision) !== null;
}

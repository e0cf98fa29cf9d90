import type { Header } from '../../../src/protocol/stomp.ts';

/** Past either limit RabbitMQ drops the oldest, so a server that stays down cannot fill the broker. */
const MAX_MESSAGES = 100_000;
const MAX_BYTES = 256 * 2 ** 20;

/** RabbitMQ deletes a queue that has had no reader for this long. */
export const QUEUE_EXPIRES_MS = 30 * 86_400_000;

/** For each of the nine topics. It bounds what the server holds unstored. */
const PREFETCH = 50;

/** The backlog is over once this long brings nothing that was sent before we subscribed. */
const QUIET_MS = 250;

/** Every topic feeds one queue, which keeps their order. */
export function queueHeaders(logName: string): Header[] {
  return [
    ['ack', 'client-individual'],
    ['prefetch-count', String(PREFETCH)],
    // The prefix is that of RabbitMQ's own STOMP queues, which an account's permissions allow.
    ['x-queue-name', `stomp-subscription-swarmdeck-${logName}`],
    ['durable', 'true'],
    ['auto-delete', 'false'],
    ['x-max-length', String(MAX_MESSAGES)],
    ['x-max-length-bytes', String(MAX_BYTES)],
    ['x-expires', String(QUEUE_EXPIRES_MS)],
  ];
}

/** What the broker kept while nobody listened. STOMP does not mark where that ends. */
export class Backlog {
  isOver = false;
  readonly #startedAt: number;
  #messages = 0;
  #bytes = 0;
  #sawAny = false;
  #sawOld = false;

  constructor(now: number) {
    this.#startedAt = now;
  }

  /** The queue was at a limit, so older messages may have been dropped from it. */
  get wasFull(): boolean {
    return this.#messages >= MAX_MESSAGES || this.#bytes >= MAX_BYTES - 2 ** 20;
  }

  count(bytes: number, sentAt: number | undefined): void {
    this.#messages += 1;
    this.#bytes += bytes;
    this.#sawAny = true;
    this.#sawOld ||= sentAt !== undefined && sentAt < this.#startedAt;
  }

  /** `isStoring` says whether the broker may be silent only because it waits for our acknowledgements. */
  async end(isStoring: () => boolean): Promise<void> {
    while (!this.isOver) {
      const wasStoring = isStoring();

      this.#sawAny = false;
      this.#sawOld = false;
      await new Promise((resolve) => setTimeout(() => setImmediate(resolve), QUIET_MS));

      this.isOver ||= this.#sawAny ? !this.#sawOld : !wasStoring;
    }
  }
}

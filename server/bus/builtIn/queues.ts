import { EventEmitter } from 'node:events';
import type { Stored } from '../log/entry.ts';
import type { Outlet } from '../log/follow.ts';
import type { EventLog } from '../log/log.ts';
import type { Deliveries, QueueConsumer } from './deliveries.ts';

export interface QueueReading {
  outlet: Outlet;
  signal: AbortSignal;
  send(rows: Stored[]): void;
}

/** Serves this process's subscribers to agents' queues. */
export class Queues {
  readonly #log: EventLog;
  readonly #deliveries: Deliveries;
  readonly #news = new EventEmitter().setMaxListeners(0);
  #subscribers = 0;

  constructor(log: EventLog, deliveries: Deliveries) {
    this.#log = log;
    this.#deliveries = deliveries;

    log.tail.follow('all', (rows) => {
      if (this.#subscribers > 0) void this.#announce(rows);
    });
  }

  /** Sends what waits for an instance, and then what comes, until the signal. */
  async serve(consumer: QueueConsumer, { outlet, signal, send }: QueueReading): Promise<void> {
    const names = consumer.recipients.map(eventName);
    let resume = (): void => {};
    let after = 0;

    const wake = (): void => resume();

    this.#subscribers += 1;
    signal.addEventListener('abort', wake);
    for (const name of names) this.#news.on(name, wake);

    try {
      while (!signal.aborted) {
        const woken = new Promise<void>((resolve) => {
          resume = resolve;
        });

        const seqs = await this.#deliveries.take(consumer, after);

        send(await this.#log.reader.rowsAt(seqs));
        after = seqs.at(-1) ?? after;

        await (seqs.length > 0 ? outlet.drained() : woken);
      }
    } finally {
      this.#subscribers -= 1;
      for (const name of names) this.#news.off(name, wake);
    }
  }

  async #announce(rows: Stored[]): Promise<void> {
    const names = await this.#deliveries
      .recipientsOf(rows[0]?.seq ?? 0, rows.at(-1)?.seq ?? 0)
      .then(
        (recipients) => new Set(recipients.map(eventName)),
        // Not knowing who it was for, we have them all look.
        () => this.#news.eventNames(),
      );

    for (const name of names) this.#news.emit(name);
  }
}

/** An emitter gives some names, such as `error`, a meaning of its own. */
function eventName(recipient: string): string {
  return `for ${recipient}`;
}

import type { Stored } from './entry.ts';
import type { EventLog } from './log.ts';
import type { Topics } from './reader.ts';

/** The far end of a subscription. */
export interface Outlet {
  /** More has been written than the far end has taken. */
  readonly isCongested: boolean;
  /** Resolves when that is no longer so, or the far end has been cut off. */
  drained(): Promise<void>;
}

export interface Following {
  topics: Topics;
  /** The number of the last entry that is not wanted. */
  since: number;
  outlet: Outlet;
  signal: AbortSignal;
  send(rows: Stored[]): void;
  /** Called each time that all the entries so far have been sent. */
  caughtUp?(): void;
}

/**
 * Sends every entry after `since`, once and in order, until the signal. A reader that falls behind is
 * served from the database at its own pace, and so costs no memory.
 */
export async function followLog({ reader, tail }: EventLog, following: Following): Promise<void> {
  const { topics, outlet, signal, send } = following;
  let position = following.since;

  function untilCongested(): Promise<void> {
    return new Promise((resolve) => {
      const unfollow = tail.follow(topics, (rows) => {
        send((rows[0]?.seq ?? 0) > position ? rows : rows.filter(({ seq }) => seq > position));
        position = Math.max(position, tail.head);

        if (outlet.isCongested) stop();
      });

      function stop(): void {
        unfollow();
        signal.removeEventListener('abort', stop);
        resolve();
      }

      signal.addEventListener('abort', stop);
      following.caughtUp?.();
    });
  }

  while (!signal.aborted) {
    if (position >= tail.head) {
      await untilCongested();
    } else {
      const { rows, until } = await reader.pageAfter(position, tail.head, topics);

      if (!signal.aborted) send(rows);
      position = until;
    }

    await outlet.drained();
  }
}

import { useCallback, useState } from 'react';
import type { ActivityFilter, ActivityWindow } from '../../model/activity.ts';
import { useActivity } from '../../store/activity.ts';
import { useTravel } from '../../store/travel.ts';

/** Rows are asked for in steps of this many, so that most scrolling needs no new window. */
const STEP_ROWS = 16;

/** Why the list is holding still. */
export type Hold = 'paused' | 'scrolled' | 'focused';

export interface ActivityFeed {
  window: ActivityWindow | null;
  frozen: boolean;
  hold: (reason: Hold, on: boolean) => void;
  resume: () => void;
  showRows: (start: number, end: number) => void;
}

interface Freeze {
  serial: number;
  /** Serials belong to one board, so a freeze ends when time travel shows another. */
  replayAt: number | undefined;
  reasons: Hold[];
}

/** The window of matches that is in sight, frozen for as long as someone is reading it. */
export function useFeed(filter: ActivityFilter): ActivityFeed {
  const replayAt = useTravel((travel) => travel?.at);
  const [range, setRange] = useState({ offset: 0, limit: 3 * STEP_ROWS });
  const [asked, setFreeze] = useState<Freeze | null>(null);

  const freeze = asked?.replayAt === replayAt ? asked : null;
  const window = useActivity({ filter, ...range, frozenAt: freeze?.serial });

  const showRows = useCallback((start: number, end: number): void => {
    const offset = Math.floor(start / STEP_ROWS) * STEP_ROWS;
    const limit = Math.max(3, Math.ceil((end - offset) / STEP_ROWS)) * STEP_ROWS;

    setRange((known) =>
      known.offset === offset && known.limit === limit ? known : { offset, limit },
    );
  }, []);

  function hold(reason: Hold, on: boolean): void {
    const serial = window?.serial;
    if (serial === undefined) return;

    setFreeze((before) => {
      const current = before?.replayAt === replayAt ? before : null;
      if ((current?.reasons.includes(reason) ?? false) === on) return current;

      const others = current?.reasons.filter((each) => each !== reason) ?? [];
      const reasons = on ? [...others, reason] : others;

      return reasons.length > 0 ? { serial: current?.serial ?? serial, replayAt, reasons } : null;
    });
  }

  return { window, frozen: freeze !== null, hold, resume: () => setFreeze(null), showRows };
}

import { type RefObject, useCallback, useEffect, useRef, useState } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { useRows } from '../../../store/rows.ts';
import { useViewMode } from '../../../store/travel.ts';
import { wasRefused } from '../answer/useAnswer.ts';
import { longestWaitFirst, mayLeave, type Slot, withDecisions } from './slots.ts';
import { useSourcesLoading } from './useSourcesLoading.ts';

/** How long the queue's order stays open after the sources have reported, and while they have not. */
const OPENING_MS = { reported: 400, arriving: 3_000 };

const SWEEP_EVERY_MS = 1_000;

/** The user counts as idle after this long without a pointer move, a touch or a key. */
const IDLE_MS = 60_000;

/** The slots, and the rows that they were last brought up to date with. */
interface Placed {
  decisions: readonly Decision[];
  mode: ReturnType<typeof useViewMode>;
  slots: Slot[];
}

export interface Queue {
  /** For the element that holds the cards. */
  list: RefObject<HTMLDivElement | null>;
  slots: Slot[];
  dismiss: (key: string) => void;
}

/** The queue's cards. Closed ones move to history, but only while the user is idle. */
export function useQueue(): Queue {
  const decisions = useRows('decisions');
  const mode = useViewMode();
  const opening = useOpening();
  const list = useRef<HTMLDivElement>(null);

  // One state, because React may replay a sweep over an update made while rendering and so undo
  // it. The rows then no longer match, and the slots are worked out again.
  const [placed, setPlaced] = useState<Placed>({ decisions: [], mode, slots: [] });

  if (placed.decisions !== decisions) {
    // A replay has no buttons to keep in place, and shows only the requests open at that time.
    const kept = mode === 'live' && placed.mode === 'live' ? placed.slots : [];
    const slots = withDecisions(kept, decisions, performance.now());

    setPlaced({ decisions, mode, slots: opening ? longestWaitFirst(slots) : slots });
  }

  const remove = useCallback((leaves: (slot: Slot) => boolean): void => {
    setPlaced((before) => {
      const slots = before.slots.filter((slot) => !leaves(slot));
      return slots.length < before.slots.length ? { ...before, slots } : before;
    });
  }, []);

  const dismiss = useCallback(
    (key: string) => remove((slot) => slot.decision.key === key),
    [remove],
  );

  useEffect(
    () =>
      whileIdle(list, (now) => remove((slot) => mayLeave(slot, now) && !wasRefused(slot.decision))),
    [remove],
  );

  return { list, slots: placed.slots, dismiss };
}

/** True as the page loads. Without it, the order would be that in which the sources connected. */
function useOpening(): boolean {
  const arriving = useSourcesLoading();
  const [opening, setOpening] = useState(arriving);

  useEffect(() => {
    const waitMs = arriving ? OPENING_MS.arriving : OPENING_MS.reported;
    const timer = setTimeout(() => setOpening(false), waitMs);

    return () => clearTimeout(timer);
  }, [arriving]);

  return opening;
}

/** Calls `sweep` at intervals, except while a pointer or the keyboard is at work in `list`. */
function whileIdle(list: Queue['list'], sweep: (now: number) => void): () => void {
  const watching = new AbortController();
  let activeAt = performance.now();

  function noteActivity(): void {
    activeAt = performance.now();
  }

  for (const type of ['pointermove', 'pointerdown', 'wheel', 'keydown']) {
    window.addEventListener(type, noteActivity, { signal: watching.signal, passive: true });
  }

  const timer = setInterval(() => {
    const now = performance.now();
    const reached = list.current?.matches(':hover, :has(:focus-visible)');

    if (!reached || now - activeAt >= IDLE_MS) sweep(now);
  }, SWEEP_EVERY_MS);

  return () => {
    watching.abort();
    clearInterval(timer);
  };
}

import { type RefObject, useCallback, useEffect, useRef, useState } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { useRows } from '../../../store/rows.ts';
import { useViewMode } from '../../../store/travel.ts';
import { useScrollElement } from '../../../ui/ScrollArea.tsx';
import { wasRefused } from '../answer/useAnswer.ts';
import { isOutOfOrder, mayLeave, mostUrgentFirst, type Slot, withDecisions } from './slots.ts';
import type { QueueFilter } from './useQueueFilter.ts';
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
  filterKey: string;
  slots: Slot[];
}

export interface Queue {
  /** For the element that holds the cards. */
  list: RefObject<HTMLDivElement | null>;
  slots: Slot[];
  dismiss: (key: string) => void;
  /** Puts the most urgent first. */
  reorder: () => void;
}

/** The queue's cards. Closed ones leave and urgent ones rise, but only while nobody is reading. */
export function useQueue(filter: QueueFilter): Queue {
  const scroller = useScrollElement();
  const decisions = useRows('decisions');
  const mode = useViewMode();
  const opening = useOpening();
  const list = useRef<HTMLDivElement>(null);

  // One state, because React may replay a sweep over an update made while rendering and so undo
  // it. The rows then no longer match, and the slots are worked out again.
  const [placed, setPlaced] = useState<Placed>({ decisions: [], mode, filterKey: '', slots: [] });

  const isSameFilter = placed.filterKey === filter.key;

  if (placed.decisions !== decisions || !isSameFilter) {
    // A replay has no buttons to keep in place, and shows only the requests open at that time.
    const kept = mode === 'live' && placed.mode === 'live' && isSameFilter ? placed.slots : [];
    const slots = withDecisions(kept, decisions, performance.now(), filter.matches);

    setPlaced({
      decisions,
      mode,
      filterKey: filter.key,
      slots: opening ? mostUrgentFirst(slots) : slots,
    });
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

  const reorder = useCallback((): void => {
    setPlaced((before) =>
      isOutOfOrder(before.slots) ? { ...before, slots: mostUrgentFirst(before.slots) } : before,
    );
  }, []);

  useEffect(
    () =>
      whileIdle(list, (now, isAway) => {
        remove((slot) => mayLeave(slot, now) && !wasRefused(slot.decision));

        const isPartWay = scroller?.scrollTop || list.current?.matches(':hover, :focus-within');
        if (isAway && !isPartWay) reorder();
      }),
    [remove, reorder, scroller],
  );

  return { list, slots: placed.slots, dismiss, reorder };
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
function whileIdle(list: Queue['list'], sweep: (now: number, isAway: boolean) => void): () => void {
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
    const isAway = now - activeAt >= IDLE_MS;

    if (!reached || isAway) sweep(now, isAway);
  }, SWEEP_EVERY_MS);

  return () => {
    watching.abort();
    clearInterval(timer);
  };
}

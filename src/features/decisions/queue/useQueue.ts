import { type RefObject, useCallback, useEffect, useRef, useState } from 'react';
import { useRows } from '../../../store/rows.ts';
import { useTense } from '../../../store/travel.ts';
import { mayLeave, type Slot, withDecisions } from './slots.ts';

const SWEEP_EVERY_MS = 1_000;

/** A hand is taken to be off the queue after this long without a move, a touch or a key. */
const IDLE_MS = 60_000;

export interface Queue {
  /** For the element that holds the cards. */
  list: RefObject<HTMLDivElement | null>;
  slots: Slot[];
  dismiss: (key: string) => void;
}

/** The queue's cards. Settled ones go to history, but never from under a hand. */
export function useQueue(): Queue {
  const decisions = useRows('decisions');
  const tense = useTense();
  const list = useRef<HTMLDivElement>(null);
  const [slots, setSlots] = useState(() => withDecisions([], decisions, performance.now()));
  const [placed, setPlaced] = useState({ decisions, tense });

  if (placed.decisions !== decisions) {
    // The past has no buttons to keep still, and must show only what waited at that moment.
    const kept = tense === 'live' && placed.tense === 'live' ? slots : [];

    setPlaced({ decisions, tense });
    setSlots(withDecisions(kept, decisions, performance.now()));
  }

  const remove = useCallback((leaves: (slot: Slot) => boolean): void => {
    setSlots((before) => (before.some(leaves) ? before.filter((slot) => !leaves(slot)) : before));
  }, []);

  const dismiss = useCallback(
    (key: string) => remove((slot) => slot.decision.key === key),
    [remove],
  );

  useEffect(() => whileLeftAlone(list, (now) => remove((slot) => mayLeave(slot, now))), [remove]);

  return { list, slots, dismiss };
}

/** Calls `sweep` at intervals, except while a pointer or the keyboard is at work in `list`. */
function whileLeftAlone(list: Queue['list'], sweep: (now: number) => void): () => void {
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

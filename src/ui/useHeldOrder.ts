import { useMemo, useState } from 'react';

/** The keys that were on show, in their places, and then any that are new. */
export function holdOrder(shown: readonly string[], wanted: readonly string[]): readonly string[] {
  const known = new Set(shown);
  const arrivals = wanted.filter((key) => !known.has(key));

  return arrivals.length === 0 ? shown : [...shown, ...arrivals];
}

export interface HeldOrder {
  keys: readonly string[];
  /** The list would look different if it were not held. */
  outdated: boolean;
  refresh(): void;
}

/**
 * Keeps a live list still while someone reads it. While `held`, no key moves or leaves, unless
 * `question` changes: the reader has asked for something else.
 */
export function useHeldOrder(
  wanted: readonly string[],
  held: boolean,
  question: unknown,
): HeldOrder {
  const [shown, setShown] = useState({ keys: wanted, question });
  const holding = held && shown.question === question;

  const keys = useMemo(
    () => (holding ? holdOrder(shown.keys, wanted) : wanted),
    [holding, shown.keys, wanted],
  );

  if (keys !== shown.keys || question !== shown.question) setShown({ keys, question });

  const outdated = useMemo(() => keys.some((key, index) => key !== wanted[index]), [keys, wanted]);

  return { keys, outdated, refresh: () => setShown({ keys: wanted, question }) };
}

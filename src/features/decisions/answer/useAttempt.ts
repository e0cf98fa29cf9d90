import { useRef, useState } from 'react';
import { messageOf } from '../../../model/action.ts';

export interface Attempt<Input> {
  /** Tries once, now. It does nothing while the last try is under way. */
  send(input: Input): void;
  isPending: boolean;
  /** Why the last try failed. */
  error: Error | null;
}

/**
 * What a card uses in place of a mutation. Cards are in the first view, which is drawn and can be
 * answered from without TanStack Query.
 */
export function useAttempt<Input>(work: (input: Input) => Promise<unknown>): Attempt<Input> {
  const underWay = useRef(false);
  const [isPending, setPending] = useState(false);
  const [error, setError] = useState<Error | null>(null);

  async function send(input: Input): Promise<void> {
    if (underWay.current) return;

    underWay.current = true;
    setPending(true);
    setError(null);

    try {
      await work(input);
    } catch (thrown) {
      setError(new Error(messageOf(thrown)));
    } finally {
      underWay.current = false;
      setPending(false);
    }
  }

  return { send, isPending, error };
}

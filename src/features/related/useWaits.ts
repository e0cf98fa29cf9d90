import { useMemo } from 'react';
import { useRows } from '../../store/rows.ts';
import { indexWaits, type Waits } from './waits.ts';

export function useWaits(): Waits {
  const decisions = useRows('decisions');
  return useMemo(() => indexWaits(decisions), [decisions]);
}

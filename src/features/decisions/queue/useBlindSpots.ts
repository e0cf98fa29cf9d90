import { blindSpotsOf } from '../../../model/link.ts';
import { useRows } from '../../../store/rows.ts';

/** Why there may be requests that the queue does not hold, as whole sentences. */
export function useBlindSpots(): string[] {
  return [...new Set(useRows('links').flatMap(blindSpotsOf))];
}

import type { Link } from '../../../model/link.ts';
import { useRows } from '../../../store/rows.ts';

/** Why there may be requests that the queue does not hold, as whole sentences. */
export function useBlindSpots(): string[] {
  return [...new Set(useRows('links').flatMap(blindSpotsOf))];
}

function blindSpotsOf({ name, state, catchingUp, blindSpots }: Link): string[] {
  if (state === 'sign-in') return [`${name} shows its requests only after you sign in.`];
  if (state !== 'live') return [`${name} is not connected, so its requests may be missing.`];

  return catchingUp ? [`${name} is still catching up.`, ...blindSpots] : blindSpots;
}

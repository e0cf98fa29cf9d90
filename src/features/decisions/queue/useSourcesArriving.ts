import { useLoaded, useRows } from '../../../store/rows.ts';

/** Whether some source has yet to hand over the requests that already wait. */
export function useSourcesArriving(): boolean {
  const loaded = useLoaded('decisions');
  const links = useRows('links');

  return !loaded || links.some((link) => link.state === 'connecting' || link.catchingUp);
}

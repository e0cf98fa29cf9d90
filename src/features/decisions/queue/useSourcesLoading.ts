import { useLoaded, useRows } from '../../../store/rows.ts';

/** Whether any source is still loading its open requests. */
export function useSourcesLoading(): boolean {
  const loaded = useLoaded('decisions');
  const links = useRows('links');

  return (
    !loaded ||
    links.some(
      (link) =>
        link.state === 'connecting' || link.catchingUp || link.records?.state === 'connecting',
    )
  );
}

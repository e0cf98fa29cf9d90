import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useTravel } from '../../store/travel.ts';

/** Not `lazy`: Suspense would hold the bar back for 300 ms, with the past on show and unmarked. */
export function TravelBarIfOpen(): ReactNode {
  const travel = useTravel();

  const { data: TravelBar } = useQuery({
    queryKey: ['travel bar'],
    queryFn: async () => (await import('./TravelBar.tsx')).default,
    enabled: travel !== null,
    staleTime: 'static',
    throwOnError: true,
  });

  if (!travel || !TravelBar) return null;

  // Keyed, or playback would run on through the last span's times when another is opened.
  const key = `${travel.recording} ${travel.span.from} ${travel.span.to}`;
  return <TravelBar key={key} travel={travel} />;
}

import { useEffect, useState } from 'react';
import { seek, useTravel } from '../../store/travel.ts';

const STEP_MS = 100;

/** Advances the replay at a multiple of real time, and stops at the span's end. */
export function usePlayback(speed: number): [playing: boolean, set: (playing: boolean) => void] {
  const [playing, setPlaying] = useState(false);

  useEffect(() => {
    const travel = useTravel.getState();
    if (!playing || !travel) return;

    const { from, to } = travel.span;
    const start = travel.at >= to ? from : travel.at;
    const startedAt = performance.now();

    const timer = setInterval(() => {
      const at = Math.min(to, Math.round(start + (performance.now() - startedAt) * speed));

      void seek(at);
      if (at === to) setPlaying(false);
    }, STEP_MS);

    return () => clearInterval(timer);
  }, [playing, speed]);

  return [playing, setPlaying];
}

import { onDemand } from '../../store/onDemand.ts';

export const TravelBar = onDemand(async () => (await import('./TravelBar.tsx')).TravelBar);

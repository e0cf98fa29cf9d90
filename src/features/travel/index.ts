import { lazy } from 'react';

export const TravelBar = lazy(async () => ({
  default: (await import('./TravelBar.tsx')).TravelBar,
}));

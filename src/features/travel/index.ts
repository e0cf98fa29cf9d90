import { lazy } from 'react';

export const TravelBar = lazy(() => import('./TravelBar.tsx'));

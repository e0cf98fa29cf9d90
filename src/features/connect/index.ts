import { lazy } from 'react';

export const DemoBanner = lazy(() => import('./DemoBanner.tsx'));

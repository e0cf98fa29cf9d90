import { lazy } from 'react';

export { FleetSummary } from './FleetSummary.tsx';

export const FleetView = lazy(() => import('./FleetView.tsx'));

import { lazy } from '../../ui/lazy.tsx';

export { FleetSummary } from './FleetSummary.tsx';
export { PRESENCES, PresenceStatus } from './states.tsx';

export const FleetView = lazy(() => import('./FleetView.tsx'));

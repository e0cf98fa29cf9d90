import { lazy } from '../../ui/lazy.tsx';

export const DemoBanner = lazy(() => import('./DemoBanner.tsx'));

import { lazy } from '../../ui/lazy.tsx';

export { RecentActivity } from './RecentActivity.tsx';

export const ActivityView = lazy(() => import('./ActivityView.tsx'));

import { lazy } from 'react';

export { RecentActivity } from './RecentActivity.tsx';

export const ActivityView = lazy(() => import('./ActivityView.tsx'));

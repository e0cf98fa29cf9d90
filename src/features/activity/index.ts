import { lazy } from 'react';

export { RecentActivity } from './RecentActivity.tsx';

export const ActivityView = lazy(async () => ({
  default: (await import('./ActivityView.tsx')).ActivityView,
}));

import { onDemand } from '../../store/onDemand.ts';

export { RecentActivity } from './RecentActivity.tsx';

export const ActivityView = onDemand(async () => (await import('./ActivityView.tsx')).ActivityView);

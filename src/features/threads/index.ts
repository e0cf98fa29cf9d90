import { onDemand } from '../../store/onDemand.ts';

export const ThreadsView = onDemand(async () => (await import('./ThreadsView.tsx')).default);

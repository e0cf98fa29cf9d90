import { onDemand } from '../../store/onDemand.ts';

export { FleetSummary } from './FleetSummary.tsx';

export const FleetView = onDemand(async () => (await import('./FleetView.tsx')).default);

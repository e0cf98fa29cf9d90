import { onDemand } from '../../store/onDemand.ts';

export const WorkspaceView = onDemand(async () => (await import('./WorkspaceView.tsx')).default);

/** The newest open incidents, or nothing if there are none. Wrap it in `Suspense`. */
export const OpenIncidents = onDemand(async () => (await import('./OpenIncidents.tsx')).default);

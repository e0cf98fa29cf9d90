import { onDemand } from '../../store/onDemand.ts';

export { NoDaemon } from './NoDaemon.tsx';

export const SessionsView = onDemand(async () => (await import('./SessionsView.tsx')).default);

import { lazy } from '../../ui/lazy.tsx';

export { NoDaemon } from './NoDaemon.tsx';

export const SessionsView = lazy(() => import('./SessionsView.tsx'));

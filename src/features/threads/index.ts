import { lazy } from '../../ui/lazy.tsx';

export const ThreadsView = lazy(() => import('./ThreadsView.tsx'));
export const SecretWarning = lazy(() => import('./compose/SecretWarning.tsx'));

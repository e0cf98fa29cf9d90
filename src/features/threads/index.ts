import { lazy } from 'react';

export const ThreadsView = lazy(() => import('./ThreadsView.tsx'));
export const SecretWarning = lazy(() => import('./compose/SecretWarning.tsx'));

import { lazy } from 'react';

export const ThreadsView = lazy(() => import('./ThreadsView.tsx'));

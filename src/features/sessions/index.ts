import { lazy } from 'react';

export { NoDaemon } from './NoDaemon.tsx';

export const SessionsView = lazy(() => import('./SessionsView.tsx'));

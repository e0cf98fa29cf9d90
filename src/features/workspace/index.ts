import { lazy } from '../../ui/lazy.tsx';

export const WorkspaceView = lazy(() => import('./WorkspaceView.tsx'));

/** The newest open incidents, or nothing if there are none. Wrap it in `Suspense`. */
export const OpenIncidents = lazy(() => import('./OpenIncidents.tsx'));

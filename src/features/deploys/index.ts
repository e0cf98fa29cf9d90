import { lazy } from '../../ui/lazy.tsx';

export const DeploysView = lazy(() => import('./DeploysView.tsx'));

/** What an open deploy would replace. It needs a server. Wrap it in `Suspense`. */
export const Replaces = lazy(() => import('./Replaces.tsx'));

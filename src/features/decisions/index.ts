import { lazy } from '../../ui/lazy.tsx';

export { RecentlyDecided } from './history/RecentlyDecided.tsx';
export { canChime, chime } from './notifying/chime.ts';
export { canNotify, raiseNotification } from './notifying/notifications.ts';
export { WaitingRequests } from './queue/WaitingRequests.tsx';
export { useGoToRequest } from './useGoToRequest.ts';

export const DecisionsView = lazy(() => import('./DecisionsView.tsx'));
export const NotificationSettings = lazy(() => import('./notifying/NotificationSettings.tsx'));

import { onDemand } from '../../store/onDemand.ts';

export { RecentlyDecided } from './history/RecentlyDecided.tsx';
export { canChime, chime } from './notifying/chime.ts';
export { canNotify, raiseNotification } from './notifying/notifications.ts';
export { DecisionQueue } from './queue/DecisionQueue.tsx';
export { useGoToRequest } from './useGoToRequest.ts';
export { describeUndecided } from './wording.ts';

export const DecisionsView = onDemand(async () => (await import('./DecisionsView.tsx')).default);
export const NotificationSettings = onDemand(
  async () => (await import('./notifying/NotificationSettings.tsx')).default,
);

import { lazy } from '../../ui/lazy.tsx';

export const TasksView = lazy(() => import('./TasksView.tsx'));

/** The tasks that one agent holds or has asked for. */
export const AgentTasks = lazy(() => import('./AgentTasks.tsx'));

/** A command that was just sent, from its acknowledgement to its end. */
export const FollowedCommand = lazy(() => import('./FollowedCommand.tsx'));

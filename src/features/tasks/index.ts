import { onDemand } from '../../store/onDemand.ts';

export const TasksView = onDemand(async () => (await import('./TasksView.tsx')).default);

/** The tasks that one agent holds or has asked for. */
export const AgentTasks = onDemand(async () => (await import('./AgentTasks.tsx')).default);

/** A command that was just sent, from its acknowledgement to its end. */
export const FollowedCommand = onDemand(
  async () => (await import('./FollowedCommand.tsx')).default,
);

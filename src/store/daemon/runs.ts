import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import * as v from 'valibot';
import { parseReply, route, statusOf } from '../../sources/swarmd/rest/client.ts';
import {
  type Message,
  messagesSchema,
  type Run,
  runsSchema,
  startedRunSchema,
} from '../../sources/swarmd/rest/runs.ts';
import { type Project, projectSchema } from '../../sources/swarmd/rest/state.ts';
import { DAEMON, type DaemonAction, polled, REFRESH_MS, useDaemonAction } from './client.ts';
import { daemon } from './connection.ts';

export type { Message, Project, Run };

export const PERMISSION_MODES = [
  'manual',
  'acceptEdits',
  'auto',
  'plan',
  'dontAsk',
  'bypassPermissions',
] as const;

/** What is left undefined takes the daemon's default. */
export interface RunDraft {
  projectId: string;
  task: string;
  prompt: string;
  owner?: string;
  model?: string;
  permissionMode?: string;
  maxTurns?: number;
}

const projectsSchema = v.array(projectSchema);

export function useProjects(): UseQueryResult<Project[]> {
  return useQuery(polled(route(['projects']), projectsSchema));
}

/** Only those that are alive. */
export function useRuns(): UseQueryResult<Run[]> {
  return useQuery(polled(route(['runs']), runsSchema));
}

export function useStartRun(): DaemonAction<RunDraft, Run> {
  return useDaemonAction(
    'The run was started.',
    async (client, draft) =>
      parseReply(startedRunSchema, await client.send('POST', route(['runs']), draft)).run,
  );
}

export function useSendToRun(runId: string): DaemonAction<string> {
  return useDaemonAction('Your input was sent to the run.', (client, text) =>
    client.send('POST', route(['runs', runId, 'send']), { text }),
  );
}

export function useStopRun(runId: string): DaemonAction<void> {
  return useDaemonAction('The run was stopped.', (client) =>
    client.send('DELETE', route(['runs', runId])),
  );
}

/** The messages to and from a session. Null from a daemon that has no messages. */
export function useMessages(
  projectId: string,
  sessionId: string,
): UseQueryResult<Message[] | null> {
  const path = route(['messages'], { project: projectId, session: sessionId });

  return useQuery({
    queryKey: [DAEMON, path],
    queryFn: ({ signal }) =>
      daemon()
        .get(path, messagesSchema, signal)
        .catch((error: unknown) => (statusOf(error) === 404 ? null : Promise.reject(error))),
    refetchInterval: ({ state }) => state.data !== null && REFRESH_MS,
  });
}

export function useSendMessage(projectId: string, sessionId: string): DaemonAction<string> {
  return useDaemonAction('The daemon took your message.', (client, text) =>
    client.send('POST', route(['messages']), { projectId, to: sessionId, text, from: 'swarmdeck' }),
  );
}

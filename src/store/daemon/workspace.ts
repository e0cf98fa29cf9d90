import { type UseQueryResult, useQueries, useQuery } from '@tanstack/react-query';
import type { GenericSchema } from 'valibot';
import { DaemonError, route } from '../../sources/swarmd/rest/client.ts';
import { isStanding, type TaskClaim } from '../../sources/swarmd/rest/state.ts';
import {
  type Gates,
  gatesSchema,
  type Handoff,
  handoffsSchema,
  type Process,
  type PullRequest,
  pullRequestsSchema,
  type Resource,
  type Workspace,
  workspaceSchema,
} from '../../sources/swarmd/rest/workspace.ts';
import {
  type DaemonAction,
  polled,
  REFRESH_MS,
  refuseUnlessListed,
  useDaemonAction,
} from './client.ts';

export { claimState, isStanding } from '../../sources/swarmd/rest/state.ts';
export type { GateRun, Worktree } from '../../sources/swarmd/rest/workspace.ts';
export type { Gates, Handoff, Process, PullRequest, Resource, TaskClaim, Workspace };

/** The daemon answers with nothing while it asks the forge, so an empty list is soon read again. */
const EMPTY_PULL_REQUESTS_MS = 1_500;

/** Gates and handoffs take a request for each project, and change seldom. */
const PER_PROJECT_REFRESH_MS = 15_000;

/** One answer for each project that has given one, and the first failure among the rest. */
export interface PerProject<Data> {
  /** Undefined until every project has answered or failed. */
  data: Map<string, Data> | undefined;
  error: Error | null;
}

export function useWorkspace(): UseQueryResult<Workspace> {
  return useQuery(polled(route(['state']), workspaceSchema));
}

export function usePullRequests(): UseQueryResult<PullRequest[]> {
  return useQuery({
    ...polled(route(['prs']), pullRequestsSchema),
    refetchInterval: ({ state }) =>
      state.data?.length === 0 ? EMPTY_PULL_REQUESTS_MS : REFRESH_MS,
  });
}

export function useGates(projectIds: string[]): PerProject<Gates> {
  return usePerProject('gates', gatesSchema, projectIds);
}

export function useHandoffs(projectIds: string[]): PerProject<Handoff[]> {
  return usePerProject('handoffs', handoffsSchema, projectIds);
}

/** A project's gates as they are now: nothing read before this was called counts. */
export function useFreshGates(projectId: string): UseQueryResult<Gates> {
  const options = polled(route(['gates'], { project: projectId }), gatesSchema);
  return useQuery({ ...options, queryKey: [...options.queryKey, 'fresh'], gcTime: 0 });
}

function usePerProject<Data>(
  list: string,
  schema: GenericSchema<unknown, Data>,
  projectIds: string[],
): PerProject<Data> {
  const results = useQueries({
    queries: projectIds.map((project) => ({
      ...polled(route([list], { project }), schema),
      refetchInterval: PER_PROJECT_REFRESH_MS,
    })),
  });

  const data = new Map<string, Data>();

  for (const [index, id] of projectIds.entries()) {
    const answer = results[index]?.data;
    if (answer !== undefined) data.set(id, answer);
  }

  const error = results.find((result) => result.error)?.error ?? null;
  const unknown = results.some(({ isPending }) => isPending) || (error !== null && data.size === 0);

  return { data: unknown ? undefined : data, error };
}

export function useRenewClaim({ projectId, task }: TaskClaim): DaemonAction<void> {
  return useDaemonAction(`The claim on ${task} was renewed.`, (client) =>
    client.send('POST', route(['claims', 'renew']), { projectId, task }),
  );
}

/** Tells a claim from a later one on the same task. Renewing it changes none of this. */
export function claimIdentity(claim: TaskClaim): string {
  const { projectId, task, owner, acquiredAt, worktree } = claim;
  return JSON.stringify([projectId, task, owner, acquiredAt, worktree]);
}

/** Deletes the claim's worktree. Only with `force` does it do so when that would lose work. */
export function useReleaseClaim(claim: TaskClaim): DaemonAction<{ force: boolean }> {
  const { projectId, task } = claim;

  return useDaemonAction(`The claim on ${task} was released.`, async (client, { force }) => {
    const { claims } = await client.get(route(['state']), workspaceSchema);
    refuseUnlessListed(claim, claims.filter(isStanding), claimIdentity);

    return client.send('POST', route(['claims', 'release']), { projectId, task, force });
  });
}

/** The work that made the daemon refuse a release: "dirty" or "unpushed". */
export function workAtRisk(error: Error | null): string | null {
  return error instanceof DaemonError ? error.refused : null;
}

/** Sends the owner that was displayed, so that the daemon refuses if the owner has changed. */
export function useReleaseResource({ name, projectId, owner }: Resource): DaemonAction<void> {
  return useDaemonAction(`${name} was released.`, (client) =>
    client.send('DELETE', route(['resources', name], { project: projectId, owner })),
  );
}

export function useStopProcess(running: Process): DaemonAction<void> {
  const { name, pid, projectId } = running;

  return useDaemonAction(`${name} was stopped.`, async (client) => {
    const { processes } = await client.get(route(['state']), workspaceSchema);
    refuseUnlessListed(running, processes, (each) => `${each.pid}@${each.startedAt}`);

    return client.send('DELETE', route(['processes', pid], { project: projectId }));
  });
}

/** Squashes at once. The daemon looks at neither checks nor gates. */
export function useMergePullRequest(): DaemonAction<PullRequest> {
  return useDaemonAction('The pull request was merged.', async (client, pull) => {
    const { projectId, number } = pull;
    const pulls = await client.get(route(['prs']), pullRequestsSchema);

    // The daemon lists none of a project's while it asks the forge again.
    const listed = pulls.filter((each) => each.projectId === projectId);
    if (listed.length > 0) refuseUnlessListed(pull, listed, (each) => JSON.stringify(each));

    return client.send('POST', route(['prs', 'merge']), { projectId, number });
  });
}

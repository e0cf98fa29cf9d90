import type { Gates, PullRequest, TaskClaim } from '../../../store/daemon/workspace.ts';
import { gatesOf } from '../gates.ts';

/** The daemon names the branch of a claim after its task. */
const TASK_BRANCH = /^task\/(.+)$/;

export function taskOf({ projectId, branch }: PullRequest, claims: TaskClaim[]): string | null {
  const claim = claims.find((other) => other.projectId === projectId && other.branch === branch);
  return claim?.task ?? TASK_BRANCH.exec(branch)?.[1] ?? null;
}

/** The warnings to show before a merge. `gates` is null if they could not be read. */
export function mergeWarnings(
  pull: PullRequest,
  task: string | null,
  gates: Gates | null,
): string[] {
  const warnings = [
    pull.checks === 'fail' && 'Its checks have failed.',
    pull.checks === 'pending' && 'Its checks have not finished.',
    pull.checks === null && 'The state of its checks is unknown.',
    pull.review === 'changes' && 'A reviewer has asked for changes.',
    pull.draft && 'It is a draft.',
    !pull.mergeable && 'The Git host says that it has conflicts.',
  ].filter((warning) => warning !== false);

  if (task === null) return warnings;
  if (gates === null) return [...warnings, `The gates of ${task} could not be read.`];

  const unpassed = gatesOf(gates, task)
    .filter(({ latest }) => latest?.verdict !== 'pass')
    .map(
      ({ name, latest }) => `Gate ${name} ${latest ? 'failed' : 'has not been run'} on ${task}.`,
    );

  return [...warnings, ...unpassed];
}

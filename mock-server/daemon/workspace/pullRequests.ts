import { type Database, type ProjectRow, timestamp } from '../database.ts';
import { bareError } from '../errors.ts';
import type { PullRequest } from '../wire.ts';

export type PullRequestFields = Pick<PullRequest, 'number' | 'title'> & Partial<PullRequest>;

export function openPullRequest(
  db: Database,
  row: ProjectRow,
  fields: PullRequestFields,
): PullRequest {
  const repo = `acme/${row.project.name}`;
  const pullRequest: PullRequest = {
    forge: 'github',
    repo,
    branch: `change-${fields.number}`,
    author: 'acme-bot',
    url: `https://git.acme.example/${repo}/pull/${fields.number}`,
    draft: false,
    checks: 'pass',
    review: 'approved',
    mergeable: true,
    createdAt: timestamp(db),
    projectId: row.project.id,
    projectRoot: row.project.root,
    ...fields,
  };

  row.pullRequests.push(pullRequest);
  return pullRequest;
}

/** The first listing, and the first after a merge, lacks that project's pull requests. */
export function listPullRequests(db: Database): PullRequest[] {
  const rows = [...db.projects.values()];
  const cached = rows.filter((row) => row.pullRequestsCached).flatMap((row) => row.pullRequests);
  for (const row of rows) row.pullRequestsCached = true;

  return cached.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
}

/** Checks, reviews and gates do not stop it, and it emits no event. */
export function mergePullRequest(db: Database, projectId: string, number: number): string {
  const row = db.projects.get(projectId);
  const pullRequest = row?.pullRequests.find((open) => open.number === number);

  if (!row) throw bareError(409, 'unknown project');
  if (!pullRequest) throw bareError(409, `no pull request found for #${number}`);
  if (!pullRequest.mergeable) {
    const cause = 'the merge commit cannot be cleanly created.';
    throw bareError(409, `Pull request #${number} is not mergeable: ${cause}`);
  }

  row.pullRequests = row.pullRequests.filter((open) => open !== pullRequest);
  row.pullRequestsCached = false;
  return `Squashed and merged pull request #${number}`;
}

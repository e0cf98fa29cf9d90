import { execFile } from 'node:child_process';
import { hostname } from 'node:os';
import { promisify } from 'node:util';
import type { Facts } from '../../sdk/types.ts';
import type { Environment } from '../../server/environment.ts';

/** The machine, folder and checkout that ask. CI names a branch where git has a detached head. */
export async function factsOfHere(env: Environment): Promise<Facts> {
  const [remote, branch, commit, changes] = await Promise.all([
    git('remote', 'get-url', 'origin'),
    git('symbolic-ref', '--short', 'HEAD'),
    git('rev-parse', '--verify', 'HEAD'),
    git('--no-optional-locks', 'status', '--porcelain', '--untracked-files=no'),
  ]);

  return {
    host: hostname(),
    folder: process.cwd(),
    repository: env.GITHUB_REPOSITORY || env.CI_PROJECT_PATH || withoutSignIn(remote),
    branch: branch || env.GITHUB_HEAD_REF || env.GITHUB_REF_NAME || env.CI_COMMIT_REF_NAME,
    commit:
      commit && changes
        ? `${commit}, with uncommitted changes`
        : commit || env.GITHUB_SHA || env.CI_COMMIT_SHA,
  };
}

/** The page of this run in GitHub Actions or GitLab CI. */
export function linkToRun(env: Environment): string | undefined {
  const { GITHUB_SERVER_URL: site = 'https://github.com', GITHUB_REPOSITORY, GITHUB_RUN_ID } = env;

  return GITHUB_REPOSITORY && GITHUB_RUN_ID
    ? `${site}/${GITHUB_REPOSITORY}/actions/runs/${GITHUB_RUN_ID}`
    : env.CI_JOB_URL || env.CI_PIPELINE_URL || undefined;
}

function withoutSignIn(remote: string | undefined): string | undefined {
  return remote?.replace(/^(\w+:\/\/)[^/]*@/, '$1');
}

/** Undefined outside a checkout, and where there is no git. */
async function git(...args: string[]): Promise<string | undefined> {
  const result = await promisify(execFile)('git', args, { timeout: 10_000 }).catch(() => undefined);
  return result?.stdout.trim() || undefined;
}

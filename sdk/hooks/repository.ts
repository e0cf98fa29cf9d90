import { execFileSync } from 'node:child_process';

const GIT_WITHIN_MS = 1000;

/** The top folder of the repository around `folder`, or that folder itself outside any. */
export function repositoryOf(folder: string): string {
  return git(folder, 'rev-parse', '--show-toplevel') ?? folder;
}

export function branchOf(folder: string): string | undefined {
  return git(folder, 'branch', '--show-current');
}

function git(cwd: string, ...args: string[]): string | undefined {
  try {
    const output = execFileSync('git', args, { cwd, stdio: 'pipe', timeout: GIT_WITHIN_MS });
    return output.toString().trim() || undefined;
  } catch {
    return undefined;
  }
}

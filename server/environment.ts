import { homedir } from 'node:os';

/** Passed in, so that a server under test sees nothing of the user's own. */
export type Environment = Readonly<Record<string, string | undefined>>;

export function homeOf(env: Environment): string {
  return env.HOME || homedir();
}

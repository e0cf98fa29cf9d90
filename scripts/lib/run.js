import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/**
 * Runs a command in the project's root, with the project's own tools on its PATH.
 *
 * @param {string} command
 * @param {import('node:child_process').StdioOptions} [stdio]
 * @returns {boolean} Whether it succeeded.
 */
export function attempt(command, stdio = 'inherit') {
  const PATH = [join(ROOT, 'node_modules', '.bin'), process.env.PATH].join(delimiter);
  const env = { ...process.env, PATH };

  return spawnSync(command, { cwd: ROOT, env, shell: true, stdio }).status === 0;
}

/**
 * Runs a step of setting up, and ends the process if it fails. Its output goes to stderr, so that
 * stdout holds only what was asked for, such as the lines of `verify --json`.
 *
 * @param {string} command
 * @returns {void}
 */
export function prepare(command) {
  if (attempt(command, ['ignore', process.stderr, process.stderr])) return;

  console.error(`Failed: ${command}`);
  process.exit(1);
}

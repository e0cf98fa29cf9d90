import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const PATH = [join(ROOT, 'node_modules', '.bin'), process.env.PATH].join(delimiter);
const OPTIONS = { cwd: ROOT, env: { ...process.env, PATH }, shell: true };

/**
 * Runs a command in the project's root, with the project's own tools on its PATH.
 *
 * @param {string} command
 * @param {import('node:child_process').StdioOptions} [stdio]
 * @returns {boolean} Whether it succeeded.
 */
export function attempt(command, stdio = 'inherit') {
  return spawnSync(command, { ...OPTIONS, stdio }).status === 0;
}

/**
 * As `attempt`, but other commands can run meanwhile. With `pipe`, what it prints is returned.
 *
 * @param {string} command
 * @param {'inherit' | 'pipe'} stdio
 * @returns {Promise<{ passed: boolean, output: string }>}
 */
export async function start(command, stdio) {
  const child = spawn(command, { ...OPTIONS, stdio });
  let output = '';

  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text) => {
      output += text;
    });
  }

  const [status] = await once(child, 'close');
  return { passed: status === 0, output };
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

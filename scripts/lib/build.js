import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { prepare, ROOT } from './run.js';

const SHARED_INPUTS = ['src', 'package.json', 'package-lock.json'];

const PAGE = {
  output: 'dist/index.html',
  inputs: [...SHARED_INPUTS, 'index.html', 'public', 'vite.config.ts', 'scripts/vitePlugins.ts'],
  command: 'vite build --logLevel warn',
};

const COMMAND = {
  output: 'lib/swarmdeck.js',
  inputs: [...SHARED_INPUTS, 'server', 'sdk', 'cli', 'mock-server', 'vite.cli.config.ts'],
  command: 'vite build --logLevel warn --config vite.cli.config.ts',
};

/** @returns {void} */
export function buildPageIfNeeded() {
  buildIfStale(PAGE);
}

/** @returns {void} */
export function buildIfNeeded() {
  buildIfStale(PAGE);
  buildIfStale(COMMAND);
}

/**
 * @param {typeof PAGE} target
 * @returns {void}
 */
function buildIfStale({ output, inputs, command }) {
  if (changedAt(output) > Math.max(...inputs.map(changedAt))) return;

  console.error(`Building ${output}…`);
  prepare(command);
}

/**
 * When a file, or anything in a folder, last changed. Zero if there is no such thing.
 *
 * @param {string} path
 * @returns {number}
 */
function changedAt(path) {
  const full = join(ROOT, path);
  if (!existsSync(full)) return 0;

  const status = statSync(full);
  const children = status.isDirectory() ? readdirSync(full) : [];

  return Math.max(status.mtimeMs, ...children.map((name) => changedAt(join(path, name))));
}

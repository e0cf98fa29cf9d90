import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { prepare, ROOT } from './run.js';

/**
 * Installs the packages unless each is already there at its locked version.
 *
 * @returns {void}
 */
export function installIfNeeded() {
  const { packages } = readJson('package-lock.json');
  const wanted = Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies });

  const isCurrent = wanted.every((name) => {
    const manifest = `node_modules/${name}/package.json`;
    const locked = packages[`node_modules/${name}`];
    return existsSync(join(ROOT, manifest)) && readJson(manifest).version === locked.version;
  });

  if (isCurrent) return;

  // No package needs its install script, and our own would build too early.
  console.error('Installing packages…');
  prepare('npm install --no-save --include=dev --ignore-scripts --no-audit --no-fund');
}

/**
 * @param {string} path
 * @returns {ReturnType<typeof JSON.parse>}
 */
function readJson(path) {
  return JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
}

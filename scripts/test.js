import { buildIfNeeded } from './lib/build.js';
import { installIfNeeded } from './lib/install.js';
import { start } from './lib/run.js';

const STATIC_CHECKS = ['lint', 'check:types', 'check:imports', 'check:unused', 'check:size'];

/** @typedef {{ name: string, passed: boolean, output: string, seconds: number }} Result */

/**
 * @param {string} name
 * @param {'inherit' | 'pipe'} stdio
 * @returns {Promise<Result>}
 */
async function check(name, stdio) {
  if (stdio === 'inherit') announce(name);

  const startedAt = performance.now();
  const outcome = await start(`npm run --silent ${name}`, stdio);

  return { name, ...outcome, seconds: Math.round((performance.now() - startedAt) / 1000) };
}

/**
 * @param {string} name
 * @returns {void}
 */
function announce(name) {
  console.log(`\n▶ npm run ${name}`);
}

installIfNeeded();

// This module needs a package, so it can load only now.
const { installChromiumIfNeeded } = await import('./lib/chromium.js');
installChromiumIfNeeded();
buildIfNeeded();

// Every check runs, so that one run shows all that is wrong. The static checks use the time that
// the unit tests spend waiting, and their output is held back until those have ended.
const unitTests = check('test:unit', 'inherit');
const results = [];

for (const name of STATIC_CHECKS) results.push(await check(name, 'pipe'));
const unitResult = await unitTests;

for (const { name, output } of results) {
  announce(name);
  process.stdout.write(output);
}

results.push(unitResult, await check('test:browser', 'inherit'));

console.log();
for (const { name, passed, seconds } of results) {
  console.log(`${passed ? 'ok    ' : 'FAILED'} ${name} (${seconds} s)`);
}

process.exitCode = results.every(({ passed }) => passed) ? 0 : 1;

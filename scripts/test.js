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
 * @param {string[]} names
 * @returns {Promise<Result[]>}
 */
async function checkInTurn(names) {
  const results = [];
  for (const name of names) results.push(await check(name, 'pipe'));

  return results;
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

// Every check runs, so that one run shows all that is wrong. Each kind of test uses the time that the
// other spends waiting. The browser tests print as they go, and the rest once those have ended.
const [statics, unit, browser] = await Promise.all([
  checkInTurn(STATIC_CHECKS),
  check('test:unit', 'pipe'),
  check('test:browser', 'inherit'),
]);

for (const { name, output } of [...statics, unit]) {
  announce(name);
  process.stdout.write(output);
}

const results = [...statics, unit, browser];

console.log();
for (const { name, passed, seconds } of results) {
  console.log(`${passed ? 'ok    ' : 'FAILED'} ${name} (${seconds} s)`);
}

process.exitCode = results.every(({ passed }) => passed) ? 0 : 1;

import { buildIfNeeded } from './lib/build.js';
import { installIfNeeded } from './lib/install.js';
import { attempt } from './lib/run.js';

const CHECKS = [
  'lint',
  'check:types',
  'check:imports',
  'check:unused',
  'check:size',
  'test:unit',
  'test:browser',
];

installIfNeeded();

// This module needs a package, so it can load only now.
const { installChromiumIfNeeded } = await import('./lib/chromium.js');
installChromiumIfNeeded();
buildIfNeeded();

// Every check runs, so that one run shows all that is wrong.
const results = CHECKS.map((check) => {
  console.log(`\n▶ npm run ${check}`);

  const startedAt = performance.now();
  const passed = attempt(`npm run --silent ${check}`);

  return { check, passed, seconds: Math.round((performance.now() - startedAt) / 1000) };
});

console.log();
for (const { check, passed, seconds } of results) {
  console.log(`${passed ? 'ok    ' : 'FAILED'} ${check} (${seconds} s)`);
}

process.exitCode = results.every(({ passed }) => passed) ? 0 : 1;

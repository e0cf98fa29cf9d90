import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import { POSTGRES } from './server/testing/postgres.ts';

const DEFAULTS = {
  // Generous, because no test measures speed and CI machines are shared.
  testTimeout: 60_000,
  hookTimeout: 60_000,
  // Importing the server takes longer than most files' tests, so a worker does it once.
  isolate: false,
  setupFiles: 'src/testing/setup.ts',
};

/** These files get a process each. */
const ISOLATED = [
  // The page's stores are module state.
  'src/store/**/*.test.ts',
  // It replaces `RegExp.prototype.exec`.
  'src/protocol/mask/mask.test.ts',
];

/** The storage tests, which run again on PostgreSQL. A `*.postgres.test.ts` runs only there. */
const ON_POSTGRES: TestProjectInlineConfiguration = {
  test: {
    ...DEFAULTS,
    name: 'postgres',
    include: [
      'server/{agents,api,audit,bus,db,decisions,deploys,held,notify,ops,passkeys,people,push,readers,standing,upgrade}/**/*.test.ts',
    ],
    globalSetup: 'server/testing/postgresSetup.ts',
    env: { SWARMDECK_TEST_DATABASE: 'postgres' },
  },
};

const hasPostgres = existsSync(POSTGRES);

if (!hasPostgres) {
  if (process.env.SWARMDECK_SKIP_NOTHING) throw new Error('PostgreSQL is not installed.');
  console.warn(`Skipped the storage tests on PostgreSQL: no ${POSTGRES}.`);
}

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...DEFAULTS,
          name: 'unit',
          include: ['{src,server,sdk,cli,mock-server,docs}/**/*.test.{ts,tsx}'],
          exclude: [...ISOLATED, '**/*.postgres.test.ts'],
        },
      },
      { test: { ...DEFAULTS, name: 'isolated', include: ISOLATED, isolate: true } },
      ...(hasPostgres ? [ON_POSTGRES] : []),
    ],
    // Many tests wait for a timer or the disk, so one more worker keeps the cores busy.
    maxWorkers: availableParallelism() + 1,
  },
});

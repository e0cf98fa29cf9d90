import { existsSync } from 'node:fs';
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

/** The page's stores are module state, so each file that tests them gets a process of its own. */
const STORE_TESTS = 'src/store/**/*.test.ts';

/** The storage tests, which run again on PostgreSQL. */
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
          exclude: [STORE_TESTS],
        },
      },
      { test: { ...DEFAULTS, name: 'stores', include: [STORE_TESTS], isolate: true } },
      ...(hasPostgres ? [ON_POSTGRES] : []),
    ],
    // Vitest would leave one core idle, which on a two-core machine is half of it.
    maxWorkers: '100%',
  },
});

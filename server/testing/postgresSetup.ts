import { run, startPostgres } from './postgres.ts';

/** One PostgreSQL for all the storage tests. None of them cuts its power. */
export default async function setUp() {
  const postgres = await startPostgres(['fsync=off', 'max_connections=300']);

  await run(postgres.url, 'create extension pg_trgm');
  process.env.SWARMDECK_TEST_POSTGRES = postgres.url;

  return postgres.close;
}

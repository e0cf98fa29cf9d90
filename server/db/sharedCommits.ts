import { type Kysely, sql as raw } from 'kysely';
import type { Tables } from './tables.ts';

type Sql = Kysely<Tables>;

/** Tells a caller how its work went. It is called only after the commit. */
type Report = () => void;

interface Job {
  run(sql: Sql): Promise<Report>;
  reject(error: unknown): void;
}

/** PostgreSQL slows down for all its users past 64 savepoints in one transaction. */
const MAX_JOBS = 32;

/**
 * Runs transactions one after another. Those that wait together share one commit, and so one wait for
 * the disk. Each still stands or falls on its own, unless the storage fails them all.
 */
export class SharedCommits {
  readonly #writer: Sql;
  readonly #waiting: Job[] = [];
  #working: Promise<void> | undefined;

  constructor(writer: Sql) {
    this.#writer = writer;
  }

  run<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      async function run(sql: Sql): Promise<Report> {
        const result = await work(sql);
        return () => resolve(result);
      }

      this.#waiting.push({ run, reject });
      this.#working ??= this.#work();
    });
  }

  async finished(): Promise<void> {
    await this.#working;
  }

  async #work(): Promise<void> {
    while (this.#waiting.length > 0) {
      // SQLite answers at once, so without this no socket would be read while writes were waiting.
      await new Promise(setImmediate);
      await this.#commit(this.#waiting.splice(0, MAX_JOBS));
    }

    this.#working = undefined;
  }

  async #commit(jobs: Job[]): Promise<void> {
    const reports: Report[] = [];

    try {
      await this.#writer.transaction().execute(async (sql) => {
        for (const job of jobs)
          reports.push(await (jobs.length > 1 ? runApart(job, sql) : job.run(sql)));
      });
    } catch (error) {
      for (const job of jobs) job.reject(error);
      return;
    }

    for (const report of reports) report();
  }
}

/** Throws only if the whole transaction is lost, as it is when SQLite finds the disk full. */
async function runApart(job: Job, sql: Sql): Promise<Report> {
  await raw`savepoint job`.execute(sql);

  try {
    const report = await job.run(sql);

    await raw`release job`.execute(sql);
    return report;
  } catch (error) {
    await raw`rollback to job`.execute(sql).catch(() => Promise.reject(error));
    await raw`release job`.execute(sql);

    return () => job.reject(error);
  }
}

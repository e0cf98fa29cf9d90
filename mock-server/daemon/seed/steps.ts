import { backdate, type Database } from '../database.ts';

const MINUTE_MS = 60_000;

/** Runs one step of a past session, a few seconds after the one before. */
export type Step = <Result>(act: () => Result) => Result;

export function stepsFrom(db: Database, minutesAgo: number): Step {
  let at = db.now() - minutesAgo * MINUTE_MS;
  let count = 0;

  return (act) => {
    count += 1;
    at += 2_000 + ((count * 3_700) % 9_000);
    return backdate(db, at, act);
  };
}

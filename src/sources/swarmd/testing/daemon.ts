import { expect, vi } from 'vitest';
import { startDaemon } from '../../../../mock-server/index.ts';
import { anAnswer } from '../../../model/testing/decisions.ts';
import { runSource } from '../../../model/testing/harness.ts';
import { swarmd } from '../index.ts';

export const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 5 });

// These take the test's context, so that tests can run side by side.

export async function standIn({ onTestFinished }, options = {}) {
  const daemon = await startDaemon(options);
  onTestFinished(() => daemon.close());

  return daemon;
}

/** One console's connection to a daemon. */
export function connect({ onTestFinished }, daemon, { config = {}, ...options } = {}) {
  const run = runSource(swarmd, {
    config: { swarmd: { rest: daemon.url }, ...config },
    ...options,
  });
  onTestFinished(() => run.connection.close());

  const decision = (id) =>
    run
      .look()
      .decisions.all()
      .find((row) => row.id === String(id));

  return {
    ...run,
    decision,
    seqs: () => [...run.look().events.values()].map((event) => Number(event.id)),

    /** Waits for a decision with these fields. */
    async sees(id, fields = { open: true }) {
      await until(() => expect(decision(id)).toMatchObject(fields));
      return decision(id);
    },

    answer(card, fields = {}) {
      const answer = anAnswer(card, fields);
      return run.connection.act({ type: 'answer', answer });
    },
  };
}

export async function connectLive(test, daemon, options = {}) {
  const run = connect(test, daemon, options);
  await until(() => expect(run.status).toMatchObject({ state: 'live', catchingUp: false }));

  return run;
}

import type { Database } from '../database.ts';
import { addSpend, priceOf } from '../spend.ts';

const DAY_MS = 86_400_000;
const SPEND_DAYS = 21;

/** Three weeks of uneven spending, with quiet weekends. */
export function seedSpend(db: Database, projectIds: string[]): void {
  const models = ['claude-sonnet-4-5', 'claude-opus-4-5', 'claude-haiku-4-5'];

  for (let daysAgo = SPEND_DAYS; daysAgo > 0; daysAgo -= 1) {
    const date = new Date(db.now() - daysAgo * DAY_MS);
    const isWeekend = date.getUTCDay() % 6 === 0;

    for (const [index, projectId] of projectIds.entries()) {
      const turnCount = Math.round(
        (60 + ((daysAgo * 37) % 55)) / (index + 1) / (isWeekend ? 5 : 1),
      );

      for (let count = 0; count < turnCount; count += 1) {
        const model = models[(count % 5) % 3] ?? '';
        const tokens = {
          input: 1_200,
          output: 520,
          cacheWrite: 5_000,
          cacheRead: 61_000,
          thinking: 0,
        };
        const turn = { ...tokens, model, ts: date.toISOString(), costUsd: priceOf(model, tokens) };
        addSpend(db, { projectId, agent: 'claude-code' }, turn);
      }
    }
  }
}

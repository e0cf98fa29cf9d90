import type { Database } from '../database.ts';
import { projectControls } from '../workspace/controls.ts';
import { seedDocsSession, seedFlakyTestSession, seedUnpricedSession } from './sessions.ts';
import { seedSpend } from './spend.ts';
import { stepsFrom } from './steps.ts';
import { seedBacklog, seedHoldings, seedOutcomes } from './workspace.ts';

/** A morning's work on two projects, with something in every list and no open ask. */
export function seed(db: Database): void {
  const storefront = projectControls(db, 'storefront');
  const payments = projectControls(db, 'payments-api');

  seedSpend(db, [storefront.id, payments.id]);
  seedBacklog(storefront, payments);
  seedHoldings(stepsFrom(db, 40), storefront, payments);
  seedDocsSession(db, stepsFrom(db, 32));
  seedUnpricedSession(db, stepsFrom(db, 20));
  seedOutcomes(stepsFrom(db, 14), storefront, payments);
  seedFlakyTestSession(db, stepsFrom(db, 6));
}

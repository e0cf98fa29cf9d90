import { type Deploy, type Deploys, deployOf } from '../../src/decisions/deploys.ts';
import type { ReaderOf } from '../decisions/backend.ts';
import type { RequestStore } from '../decisions/store.ts';

/** Preview environments come and go, so only those that were used last are listed. */
const MAX_ENVIRONMENTS = 50;
const LISTED = 20;

/** How far back to look for the last deploy that completed. */
const MAX_LOOKED_AT = 200;

/** Each environment's newest deploys that a person may read, and its last completed one. */
export async function listDeploys(store: RequestStore, readerOf: ReaderOf): Promise<Deploys> {
  const found: Deploys = { environments: [], withheld: null };

  for (const name of await store.deployEnvironments(MAX_ENVIRONMENTS)) {
    const deploys: Deploy[] = [];
    let hasCompleted = false;
    let lookedAt = 0;

    for await (const { record } of store.history({ deployedTo: name })) {
      const reader = await readerOf(record);

      if (await reader.mayRead(record)) {
        const deploy = deployOf(record);

        hasCompleted ||= deploy.status === 'completed';
        if (deploys.length < LISTED || hasCompleted) deploys.push(deploy);
      } else {
        found.withheld ??= reader.withheld;
      }

      if ((hasCompleted && deploys.length >= LISTED) || ++lookedAt >= MAX_LOOKED_AT) break;
    }

    if (deploys.length > 0)
      found.environments.push({ name, deploys: deploys.sort((a, b) => b.at - a.at) });
  }

  return found;
}

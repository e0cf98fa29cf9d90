import { recordDigest } from '../crypto/preimages.ts';
import { Inspection } from '../inspection.ts';
import type { BudgetPool } from '../records/swarm.ts';
import { unlessRefused } from '../refusal.ts';
import { poolAddsUp } from './budget.ts';
import { UNIT_FIELDS } from './units.ts';

const MAX_ALLOCATIONS = 1024;
const MAX_SIZE = 1_048_576;
const SIZE_PER_ALLOCATION = 256;
const CURRENCY = /^[A-Z0-9]{1,16}$/;
const PRINTABLE_ID = /^[ -~]{1,512}$/;

/** Chio's `pool_sha256`. It plays no part in a verdict, and even a verified pool may have none. */
export function poolDigest(pool: BudgetPool): string | null {
  if (!hasDigest(pool)) return null;

  const allocations = pool.allocations.map((allocation) => ({
    ...allocation,
    ...Object.fromEntries(UNIT_FIELDS.map((field) => [field, `${allocation[field]}`])),
    maxUnits: `${allocation.maxUnits}`,
  }));

  const projection = {
    ...pool,
    schema: 'chio.swarm.budget-pool-digest-projection.v1',
    poolSchema: pool.schema,
    totalUnits: `${pool.totalUnits}`,
    allocations,
  };
  // All of it is printable ASCII, which both profiles write alike.
  return recordDigest(projection, 'plain');
}

function hasDigest(pool: BudgetPool): boolean {
  const { schema, poolId, graphId, currency, allocations } = pool;
  if (allocations.length > MAX_ALLOCATIONS || !CURRENCY.test(currency)) return false;
  if (unlessRefused(() => poolAddsUp(new Inspection(pool, {}))) === null) return false;

  const ids = [
    poolId,
    graphId,
    ...allocations.flatMap((entry) => [entry.allocationId, entry.taskId, entry.dimensionId]),
  ];
  const size = [schema, currency, ...ids].join('').length;

  return (
    ids.every((id) => PRINTABLE_ID.test(id) && id.trim() !== '') &&
    size + SIZE_PER_ALLOCATION * allocations.length <= MAX_SIZE
  );
}

import { type Inspection, inspect } from '../inspection.ts';
import { MAX_U64 } from '../records/fields.ts';
import { type Allocation, type BudgetPool, KINDS } from '../records/swarm.ts';
import { belongsToGraph, hasSchema, type SwarmContext } from './context.ts';
import { sumOfUnits } from './units.ts';

type Pool = Inspection<BudgetPool>;

/** The pool has no signature of its own: only the passport's digests cover it. */
export function checkBudget(context: SwarmContext): void {
  const pool = inspect(context.pool);

  poolAddsUp(pool);
  belongsToGraph(pool, context, 'budget pool');
  pool.equals('poolId', context.graph.record.budgetPoolRef, 'swarm budget pool ref mismatch');
  allocationsNameTasks(pool, context);
}

/** The rules that need nothing but the pool. */
export function poolAddsUp(pool: Pool): void {
  headerIsFilled(pool);
  fitsThePool(pool, totalAllocated(pool));
}

function headerIsFilled(pool: Pool): void {
  hasSchema(pool, KINDS.pool, 'budget pool');
  pool.filled('poolId', 'swarm budget pool id');
  pool.filled('graphId', 'swarm budget graph id');
  pool.filled('currency', 'swarm budget currency');
}

function totalAllocated(pool: Pool): bigint {
  const seen = new Set<string>();
  let total = 0n;

  for (const allocation of pool.each('allocations', ({ taskId }) => ({ task: taskId }))) {
    const { allocationId, maxUnits } = allocation.record;

    allocation.filled('allocationId', 'swarm budget allocation id');
    allocation.filled('taskId', 'swarm budget task id');
    allocation.filled('dimensionId', 'swarm budget allocation dimension');
    unitsAddUp(allocation);

    total += maxUnits;
    if (total > MAX_U64) {
      throw allocation.refusal('malformed', 'maxUnits', 'swarm budget allocation overflow');
    }
    allocation.firstOf(seen, 'allocationId', `duplicate swarm budget allocation: ${allocationId}`);
  }

  return total;
}

function unitsAddUp(allocation: Inspection<Allocation>): void {
  const { allocationId, maxUnits, state, activeUnits } = allocation.record;
  const sum = sumOfUnits(allocation.record);

  if (sum > MAX_U64) {
    throw allocation.refusal('malformed', 'maxUnits', 'swarm budget allocation unit overflow');
  }
  if (sum !== maxUnits) {
    const sentence = `swarm budget allocation unit rollup mismatch: ${allocationId}`;
    throw allocation.refusal('inconsistent', 'maxUnits', sentence, {
      expected: `${sum}`,
      actual: `${maxUnits}`,
    });
  }
  if (state === 'active' && activeUnits === 0n) {
    const sentence = `swarm budget allocation has no active units: ${allocationId}`;
    throw allocation.refusal('inconsistent', 'activeUnits', sentence);
  }
}

function fitsThePool(pool: Pool, allocated: bigint): void {
  if (allocated <= pool.record.totalUnits) return;

  throw pool.refusal('overreach', 'allocations', 'swarm budget allocations exceed pool total', {
    expected: `at most ${pool.record.totalUnits}`,
    actual: `${allocated}`,
  });
}

function allocationsNameTasks(pool: Pool, { tasks }: SwarmContext): void {
  for (const allocation of pool.each('allocations')) {
    const sentence = `swarm budget allocation task is unknown: ${allocation.record.taskId}`;
    allocation.names('taskId', tasks, sentence);
  }
}

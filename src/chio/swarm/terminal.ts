import { type Inspection, inspect } from '../inspection.ts';
import { MAX_U64 } from '../records/fields.ts';
import { KINDS, type TerminalReceipt } from '../records/swarm.ts';
import { Refused } from '../refusal.ts';
import { belongsToGraph, hasSchema, type SwarmContext, sameSet } from './context.ts';
import { isSigned } from './signature.ts';
import { rollUp, sumOfUnits, UNIT_FIELDS } from './units.ts';

type Receipt = Inspection<TerminalReceipt>;

export function checkTerminalReceipts(context: SwarmContext): void {
  if (context.terminals.length === 0) {
    throw new Refused('missing', 'missing swarm terminal graph receipt');
  }

  const seen = new Set<string>();
  for (const artifact of context.terminals) {
    const id = artifact.record.receiptId;
    const receipt = inspect(artifact);

    headerIsFilled(receipt, context);
    namesPoolAndEpoch(receipt, context);
    isInThePast(receipt, context);
    isSigned(receipt, context, { label: 'terminal receipt', id });
    receipt.firstOf(seen, 'receiptId', `duplicate swarm terminal receipt: ${id}`);
    coversTheWholeGraph(receipt, context);
    rollupsAddUp(receipt);
    rollupsMatchThePool(receipt, context);
  }
}

function headerIsFilled(receipt: Receipt, context: SwarmContext): void {
  hasSchema(receipt, KINDS.terminal, 'terminal receipt');
  receipt.filled('receiptId', 'swarm terminal receipt id');
  belongsToGraph(receipt, context, 'terminal receipt');
  receipt.filled('chainId', 'swarm terminal receipt chain id');
  receipt.unique('terminalTaskIds', 'swarm terminal task');
  receipt.unique('completedTaskIds', 'swarm completed task');
  receipt.unique('joinReceiptIds', 'swarm terminal join receipt');
  receipt.unique('routePlanReceiptIds', 'swarm terminal route-plan receipt');
}

function namesPoolAndEpoch(receipt: Receipt, { pool, epoch }: SwarmContext): void {
  const id = receipt.record.receiptId;
  receipt.equals('budgetPoolId', pool.record.poolId, `swarm terminal budget pool mismatch: ${id}`);
  receipt.equals(
    'revocationEpochRef',
    epoch.record.epochId,
    `swarm terminal revocation epoch mismatch: ${id}`,
  );
}

function isInThePast(receipt: Receipt, { now }: SwarmContext): void {
  const sentence = `swarm terminal receipt is from the future: ${receipt.record.receiptId}`;
  receipt.digest('resultDigest', 'swarm terminal result digest');
  receipt.begun('completedAtUnixMs', now, sentence);
}

function coversTheWholeGraph(receipt: Receipt, { tasks, joins, routes }: SwarmContext): void {
  const unknown = receipt.record.terminalTaskIds.find((id) => !tasks.has(id));
  if (unknown !== undefined) {
    const sentence = `swarm terminal task is unknown: ${unknown}`;
    throw receipt.refusal('inconsistent', 'terminalTaskIds', sentence);
  }

  const sets = [
    ['completedTaskIds', 'completed task', [...tasks.keys()]],
    ['joinReceiptIds', 'join receipt', joins.map(({ record }) => record.joinId)],
    ['routePlanReceiptIds', 'route-plan', routes.map(({ record }) => record.routePlanId)],
  ] as const;

  for (const [field, name, members] of sets) {
    const listed = receipt.record[field];
    if (sameSet(listed, members)) continue;

    const sentence = `swarm terminal ${name} set mismatch: ${receipt.record.receiptId}`;
    throw receipt.refusal('inconsistent', field, sentence, {
      expected: members.join(', '),
      actual: listed.join(', '),
    });
  }
}

function rollupsAddUp(receipt: Receipt): void {
  const seen = new Set<string>();

  for (const rollup of receipt.each('budgetRollups')) {
    const { dimensionId, totalUnits } = rollup.record;
    const sum = sumOfUnits(rollup.record);

    rollup.filled('dimensionId', 'swarm terminal budget dimension');
    if (sum > MAX_U64) {
      throw rollup.refusal('malformed', 'totalUnits', 'swarm terminal budget rollup overflow');
    }
    if (sum !== totalUnits) {
      const sentence = `swarm terminal budget rollup total mismatch: ${dimensionId}`;
      throw rollup.refusal('inconsistent', 'totalUnits', sentence, {
        expected: `${sum}`,
        actual: `${totalUnits}`,
      });
    }
    rollup.firstOf(seen, 'dimensionId', `duplicate swarm terminal budget rollup: ${dimensionId}`);
  }
}

function rollupsMatchThePool(receipt: Receipt, { pool }: SwarmContext): void {
  const sentence = `swarm terminal budget rollup mismatch: ${receipt.record.receiptId}`;
  const allocated = rollUp(pool.record.allocations);

  const dimensions = receipt.record.budgetRollups.map((rollup) => rollup.dimensionId);
  if (!sameSet(dimensions, allocated.keys())) {
    throw receipt.refusal('inconsistent', 'budgetRollups', sentence, {
      expected: [...allocated.keys()].join(', '),
      actual: dimensions.join(', '),
    });
  }

  for (const rollup of receipt.each('budgetRollups')) {
    const sums = rollup.names('dimensionId', allocated, sentence);
    const field = UNIT_FIELDS.find((units) => rollup.record[units] !== sums[units]);
    if (!field) continue;

    throw rollup.refusal('inconsistent', field, sentence, {
      expected: `${sums[field]}`,
      actual: `${rollup.record[field]}`,
    });
  }
}

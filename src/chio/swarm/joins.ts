import { sorted } from '../canonical.ts';
import { parentSetHash } from '../crypto/preimages.ts';
import { Inspection, inspect } from '../inspection.ts';
import { type JoinReceipt, KINDS, type TaskJoin } from '../records/swarm.ts';
import { belongsToGraph, hasSchema, indexBy, type SwarmContext } from './context.ts';
import { isSigned } from './signature.ts';

type Receipt = Inspection<JoinReceipt>;

const QUORUM = /^quorum:\+?([0-9]+)$/;

export function checkJoins(context: SwarmContext): void {
  const planned = indexBy(context.graph.record.joins, (join) => join.joinId);
  const seen = new Set<string>();

  for (const artifact of context.joins) {
    const id = artifact.record.joinId;
    const receipt = inspect(artifact, { join: id });

    headerIsFilled(receipt, context);
    isOrderedInTime(receipt, context);
    outcomeIsFilled(receipt);
    isSigned(receipt, context, { label: 'join receipt', id });
    const join = receipt.names('joinId', planned, `unknown swarm join receipt: ${id}`);
    receipt.equals('nextTaskId', join.nextTaskId, `swarm join receipt next task mismatch: ${id}`);
    expectsEveryParent(receipt, join);
    enoughParentsArrived(receipt, parentsNeeded(receipt));
    parentSetHashHolds(receipt, context);
    receiptsPairWithTasks(receipt, join);
    receipt.firstOf(seen, 'joinId', `duplicate swarm join receipt: ${id}`);
  }

  everyJoinHasReceipt(seen, context);
}

function headerIsFilled(receipt: Receipt, context: SwarmContext): void {
  hasSchema(receipt, KINDS.join, 'join receipt');
  receipt.filled('joinId', 'swarm join receipt id');
  belongsToGraph(receipt, context, 'join receipt');
  receipt.filled('chainId', 'swarm join receipt chain id');
  receipt.digest('parentSetHash', 'swarm join parent set hash');
}

function isOrderedInTime(receipt: Receipt, { now }: SwarmContext): void {
  const { joinId, dagOrdinal } = receipt.record;
  if (dagOrdinal === 0n) {
    const sentence = `swarm join receipt dag ordinal must be positive: ${joinId}`;
    throw receipt.refusal('malformed', 'dagOrdinal', sentence);
  }

  receipt.begun('hlcUnixMs', now, `swarm join receipt is from the future: ${joinId}`);
}

function outcomeIsFilled(receipt: Receipt): void {
  receipt.filled('joinPredicate', 'swarm join predicate');
  receipt.digest('resultDigest', 'swarm join result digest');
}

function expectsEveryParent(receipt: Receipt, join: TaskJoin): void {
  receipt.unique('expectedParentReceiptIds', 'swarm expected parent receipt');
  receipt.unique('actualParentReceiptIds', 'swarm actual parent receipt');

  const count = receipt.record.expectedParentReceiptIds.length;
  if (count === join.parentTaskIds.length) return;

  const sentence = `swarm join receipt parent count mismatch: ${join.joinId}`;
  throw receipt.refusal('inconsistent', 'expectedParentReceiptIds', sentence, {
    expected: `${join.parentTaskIds.length} receipts`,
    actual: `${count}`,
  });
}

function parentsNeeded(receipt: Receipt): number {
  const { joinPredicate, expectedParentReceiptIds } = receipt.record;
  const all = expectedParentReceiptIds.length;
  if (joinPredicate === 'all_success') return all;
  if (joinPredicate === 'any_success') return 1;

  const quorum = Number(QUORUM.exec(joinPredicate)?.[1]);
  if (quorum >= 1 && quorum <= all) return quorum;

  const sentence = `swarm join receipt predicate unsupported: ${joinPredicate}`;
  throw receipt.refusal('malformed', 'joinPredicate', sentence, {
    expected: `all_success, any_success, or quorum:1 to quorum:${all}`,
    actual: joinPredicate,
  });
}

function enoughParentsArrived(receipt: Receipt, needed: number): void {
  const { joinId, expectedParentReceiptIds, actualParentReceiptIds: arrived } = receipt.record;
  const awaited = new Set(expectedParentReceiptIds);
  if (arrived.length >= needed && arrived.every((id) => awaited.has(id))) return;

  const sentence = `swarm join receipt parent set mismatch: ${joinId}`;
  throw receipt.refusal('inconsistent', 'actualParentReceiptIds', sentence, {
    expected: `${needed} of ${expectedParentReceiptIds.join(', ')}`,
    actual: arrived.join(', '),
  });
}

function parentSetHashHolds(receipt: Receipt, { profile }: SwarmContext): void {
  const sentence = `swarm join receipt parent set hash mismatch: ${receipt.record.joinId}`;
  receipt.equals('parentSetHash', parentSetHash(receipt.record, profile), sentence);
}

/** The join's nth parent task goes with the receipt's nth expected id. */
function receiptsPairWithTasks(receipt: Receipt, join: TaskJoin): void {
  const { parentTaskReceipts, expectedParentReceiptIds, actualParentReceiptIds } = receipt.record;
  const sentence = `swarm join receipt parent task receipts mismatch: ${join.joinId}`;
  if (parentTaskReceipts.length !== actualParentReceiptIds.length) {
    throw receipt.refusal('inconsistent', 'parentTaskReceipts', sentence);
  }

  const arrived = indexBy(actualParentReceiptIds, (id) => id);
  const taskOf = new Map(expectedParentReceiptIds.map((id, at) => [id, join.parentTaskIds[at]]));
  for (const pair of receipt.each('parentTaskReceipts')) {
    pair.filled('taskId', 'swarm join parent task receipt task');
    pair.filled('receiptId', 'swarm join parent task receipt receipt');
    pair.names('receiptId', arrived, sentence);
    pair.equals('taskId', taskOf.get(pair.record.receiptId), sentence);
  }

  const tasks = { parentTaskReceipts: parentTaskReceipts.map((pair) => pair.taskId) };
  new Inspection(tasks, receipt.place).unique(
    'parentTaskReceipts',
    'swarm join parent task receipt task',
  );
}

function everyJoinHasReceipt(receipts: Set<string>, { graph }: SwarmContext): void {
  const planned = graph.record.joins.map(({ joinId }) => joinId);
  const [join] = sorted(planned.filter((id) => !receipts.has(id)));
  if (join === undefined) return;

  throw inspect(graph, { join }).refusal('missing', 'joins', `missing swarm join receipt: ${join}`);
}

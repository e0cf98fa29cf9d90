/**
 * The eleven faults of Chio's own negative fixtures, made in the release sample before it is
 * signed. Every signature and file digest then holds, so only the rule in question can refuse.
 */

import { digestOf } from '../crypto/digest.ts';
import type { Artifact, Swarm } from '../records/swarm.ts';
import type { FlawName } from './flawList.ts';

/** The last artifact of a kind, so that the ones before it are seen to pass. */
function last<Fields>(artifacts: Artifact<Fields>[]): Fields {
  const artifact = artifacts.at(-1);
  if (!artifact) throw new Error('This plan is too small to carry that flaw.');
  return artifact.record;
}

function justAfterItsStart({ graph }: Swarm): bigint {
  return graph.record.createdAtUnixMs + 1000n;
}

export const INTRODUCE_FLAW: Record<FlawName, (swarm: Swarm) => void> = {
  'graph-cycle': ({ graph, chains }) => {
    const { parentTaskId, childTaskId } = last(chains);
    graph.record.edges.push({
      fromTaskId: childTaskId,
      toTaskId: parentTaskId,
      edgeType: 'delegates',
    });
  },

  'max-depth-exceeded': ({ graph }) => {
    graph.record.maxDepth -= 1;
  },

  'egress-constraint-unsupported': ({ routes }) => {
    last(routes).egressConstraints = ['allow-private-network'];
  },

  'route-plan-mismatch': ({ routes }) => {
    last(routes).selectedRoute = 'a2a:elsewhere';
  },

  'stale-route-plan': (swarm) => {
    last(swarm.routes).expiresAtUnixMs = justAfterItsStart(swarm);
  },

  'join-parent-set-mismatch': ({ joins }) => {
    last(joins).actualParentReceiptIds.pop();
    last(joins).parentTaskReceipts.pop();
  },

  'budget-allocations-exceed-pool': ({ pool }) => {
    pool.record.totalUnits /= 2n;
  },

  'revoked-task': ({ epoch, tokens }) => {
    epoch.record.revokedTaskIds = [last(tokens).childTaskId];
  },

  'stale-continuation': (swarm) => {
    last(swarm.tokens).expiresAtUnixMs = justAfterItsStart(swarm);
  },

  'replayed-continuation-nonce': ({ tokens }) => {
    last(tokens).nonce = last(tokens.slice(0, -1)).nonce;
  },

  'witness-child-scope-mismatch': ({ graph, chains }) => {
    const child = graph.record.nodes.find((node) => node.taskId === last(chains).childTaskId);
    if (child) child.scopeHash = digestOf('a scope that no witness saw');
  },
};

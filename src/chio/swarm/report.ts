import type { ContinuationToken, Swarm } from '../records/swarm.ts';

export interface HopReport {
  childTaskId: string;
  parentTaskId?: string;
  joinReceiptId?: string;
  continuationTokenId: string;
  witnessChainId?: string;
  witnessHopCount: number;
  multiHopWitnessEnabled: boolean;
  routePlanReceiptId: string;
  budgetAllocationId: string;
  authorityVerified: true;
  attenuationVerified: true;
  lineageVerified: true;
  routeVerified: true;
  budgetVerified: true;
}

/** Chio's report on a swarm that passed every rule. There is no report on one that did not. */
export interface SwarmReport {
  schema: 'chio.swarm.authority-verifier-report.v1';
  id: string;
  verdict: 'verified';
  graphId: string;
  taskCount: number;
  continuationCount: number;
  joinCount: number;
  routeCount: number;
  hopReports: HopReport[];
  verifiedClaims: string[];
}

const JOIN_CLAIM = 'claim.swarm.join_receipt_bound';

const SWARM_CLAIMS = [
  'claim.swarm.task_graph_bound',
  'claim.swarm.continuation_fresh',
  'claim.swarm.attenuation_witness_chain_bound',
  'claim.swarm.route_plan_bound',
  JOIN_CLAIM,
  'claim.swarm.budget_pool_bound',
  'claim.swarm.revocation_epoch_bound',
  'claim.swarm.terminal_graph_receipt_bound',
];

export function claimsProvenBy({ joins }: Swarm): string[] {
  return SWARM_CLAIMS.filter((claim) => claim !== JOIN_CLAIM || joins.length > 0);
}

export function reportOn(swarm: Swarm): SwarmReport {
  const { graphId, nodes } = swarm.graph.record;

  return {
    schema: 'chio.swarm.authority-verifier-report.v1',
    id: `swarm-authority-verifier-report-${graphId}`,
    verdict: 'verified',
    graphId,
    taskCount: nodes.length,
    continuationCount: swarm.tokens.length,
    joinCount: swarm.joins.length,
    routeCount: swarm.routes.length,
    hopReports: hopReports(swarm),
    verifiedClaims: claimsProvenBy(swarm),
  };
}

function hopReports({ graph, tokens, chains }: Swarm): HopReport[] {
  const tokenById = new Map<string | undefined, ContinuationToken>(
    tokens.map(({ record }) => [record.tokenId, record]),
  );
  // Here Chio counts the last of several chains with one id.
  const hopCounts = new Map<string | undefined, number>(
    chains.map(({ record }) => [record.chainId, record.hops.length]),
  );

  return graph.record.nodes
    .flatMap((node) => tokenById.get(node.continuationTokenRef) ?? [])
    .map((token) => ({
      childTaskId: token.childTaskId,
      ...(token.joinReceiptId === undefined
        ? { parentTaskId: token.parentTaskId }
        : { joinReceiptId: token.joinReceiptId }),
      continuationTokenId: token.tokenId,
      ...(token.witnessChainRef !== undefined && { witnessChainId: token.witnessChainRef }),
      witnessHopCount: hopCounts.get(token.witnessChainRef) ?? 0,
      multiHopWitnessEnabled: graph.record.multiHopWitnessChains ?? false,
      routePlanReceiptId: token.routePlanReceiptId,
      budgetAllocationId: token.budgetAllocationId,
      authorityVerified: true,
      attenuationVerified: true,
      lineageVerified: true,
      routeVerified: true,
      budgetVerified: true,
    }));
}

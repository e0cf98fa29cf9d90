/** The flawed samples, under the names of Chio's own fixtures and in the order of the checks. */
export const FLAWS = [
  {
    name: 'graph-cycle',
    title: 'A task delegates to its own parent',
    claim: 'task_graph_bound',
    sentence: 'swarm task graph cycle at task-canary',
  },
  {
    name: 'max-depth-exceeded',
    title: 'Delegation goes too deep',
    claim: 'task_graph_bound',
    sentence: 'swarm task exceeds max depth: task-canary',
  },
  {
    name: 'egress-constraint-unsupported',
    title: 'A route opens the private network',
    claim: 'route_plan_bound',
    sentence: 'unsupported swarm route-plan egress constraint: allow-private-network',
  },
  {
    name: 'route-plan-mismatch',
    title: 'A route leaves its bridge',
    claim: 'route_plan_bound',
    sentence: 'swarm route-plan selected route bridge mismatch: route-canary',
  },
  {
    name: 'stale-route-plan',
    title: 'A route plan has expired',
    claim: 'route_plan_bound',
    sentence: 'swarm route-plan receipt is stale: route-canary',
  },
  {
    name: 'join-parent-set-mismatch',
    title: 'A join skips one of its parents',
    claim: 'join_receipt_bound',
    sentence: 'swarm join receipt parent set mismatch: join-checks',
  },
  {
    name: 'budget-allocations-exceed-pool',
    title: 'More is allocated than the pool holds',
    claim: 'budget_pool_bound',
    sentence: 'swarm budget allocations exceed pool total',
  },
  {
    name: 'revoked-task',
    title: 'A task was revoked',
    claim: 'revocation_epoch_bound',
    sentence: 'swarm task is revoked: task-canary',
  },
  {
    name: 'stale-continuation',
    title: 'A task’s token has expired',
    claim: 'continuation_fresh',
    sentence: 'swarm continuation token is stale: continuation-canary',
  },
  {
    name: 'replayed-continuation-nonce',
    title: 'A token is replayed',
    claim: 'continuation_fresh',
    sentence: 'swarm continuation nonce replay: continuation-canary',
  },
  {
    name: 'witness-child-scope-mismatch',
    title: 'A task holds a scope it was not given',
    claim: 'attenuation_witness_chain_bound',
    sentence: 'swarm witness child scope mismatch: witness-canary',
  },
] as const;

export type FlawName = (typeof FLAWS)[number]['name'];

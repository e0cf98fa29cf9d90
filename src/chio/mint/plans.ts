/** Who delegates what to whom, before any of it is written as Chio records. */

import type { Canonical } from '../canonical.ts';

export interface TaskPlan {
  name: string;
  /** Listed earlier. Only the root has none. */
  parent?: string;
  scope: Canonical;
  /** Scopes that the delegation passes through on its way, one for each extra hop. */
  via?: Canonical[];
  /** Units still held, and units already spent. */
  budget?: { active: bigint; consumed: bigint };
}

export interface Plan {
  tasks: TaskPlan[];
  joins: { name: string; parents: string[]; next: string }[];
}

function tool(server: string, name: string, calls?: number, extra?: object): Canonical {
  const operations = ['invoke'];
  return { server_id: server, tool_name: name, operations, max_invocations: calls, ...extra };
}

function reading(pattern: string): Canonical {
  return [{ uri_pattern: pattern, operations: ['read'] }];
}

const IN_EUROPE = { constraints: [{ type: 'domain_exact', value: 'eu.shop.example' }] };

/** A release: two checks that join, then a deploy that delegates again. */
export const RELEASE_PLAN: Plan = {
  tasks: [
    {
      name: 'release',
      scope: {
        grants: [tool('ci', '*', 40), tool('cluster', 'rollout', 6), tool('billing', 'refund')],
        resource_grants: reading('repo://shop/*'),
      },
    },
    {
      name: 'build',
      parent: 'release',
      scope: { grants: [tool('ci', 'build', 3)], resource_grants: reading('repo://shop/src/*') },
      budget: { active: 600n, consumed: 1400n },
    },
    {
      name: 'test',
      parent: 'release',
      scope: { grants: [tool('ci', 'test', 12)], resource_grants: reading('repo://shop/*') },
      budget: { active: 900n, consumed: 600n },
    },
    {
      name: 'deploy',
      parent: 'release',
      scope: { grants: [tool('cluster', 'rollout', 4)] },
      budget: { active: 2200n, consumed: 300n },
    },
    {
      name: 'canary',
      parent: 'deploy',
      via: [{ grants: [tool('cluster', 'rollout', 2)] }],
      scope: { grants: [tool('cluster', 'rollout', 1, IN_EUROPE)] },
      budget: { active: 500n, consumed: 0n },
    },
  ],
  joins: [{ name: 'checks', parents: ['build', 'test'], next: 'deploy' }],
};

/** An even tree of `size` tasks, each allowed one call fewer than the task before it. */
export function treePlan(size: number, fanout = 8): Plan {
  const tasks = Array.from({ length: size }, (_, index): TaskPlan => {
    const scope = { grants: [tool('ci', 'test', size - index)] };
    if (index === 0) return { name: '0', scope };

    const parent = `${Math.floor((index - 1) / fanout)}`;
    return { name: `${index}`, parent, scope, budget: { active: 80n, consumed: 20n } };
  });

  return { tasks, joins: size > 2 ? [{ name: 'first', parents: ['1', '2'], next: '0' }] : [] };
}

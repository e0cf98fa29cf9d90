/** What narrowed between two scopes, judged by the verifier's own subset rules. */

import { canonicalText } from './canonical.ts';
import { readRecord } from './records/fields.ts';
import { type Constraint, type Scope, scopeShape, type ToolGrant } from './records/scope.ts';
import { unlessRefused } from './refusal.ts';
import {
  type PatternGrant,
  patternCovers,
  patternMatches,
  promptsOf,
  resourcesOf,
  toolCovers,
  toolMatches,
  toolName,
} from './swarm/subset.ts';

export interface GrantTerms {
  name: string;
  terms: string[];
}

export interface ScopeChange {
  kind: 'tool' | 'resource' | 'prompt';
  parent: GrantTerms | null;
  child: GrantTerms | null;
  change: 'same' | 'narrowed' | 'dropped' | 'widened' | 'added';
}

interface GrantRules<Grant> {
  covers: (parent: Grant, child: Grant) => boolean;
  matches: (parent: Grant, child: Grant) => boolean;
  describe: (grant: Grant) => GrantTerms;
}

const TOOLS: GrantRules<ToolGrant> = {
  covers: toolCovers,
  matches: toolMatches,
  describe: (grant) => ({ name: toolName(grant), terms: toolTerms(grant) }),
};

const PATTERNS: GrantRules<PatternGrant> = {
  covers: patternCovers,
  matches: patternMatches,
  describe: (grant) => ({ name: grant.pattern, terms: [grant.operations.join(', ')] }),
};

/** Null where either text is not a scope. */
export function scopeChanges(parentText: string, childText: string): ScopeChange[] | null {
  const [parent, child] = [parentText, childText].map(readScope);
  if (!parent || !child) return null;

  return [
    ...compare('tool', parent.grants, child.grants, TOOLS),
    ...compare('resource', resourcesOf(parent), resourcesOf(child), PATTERNS),
    ...compare('prompt', promptsOf(parent), promptsOf(child), PATTERNS),
  ];
}

function readScope(text: string): Scope | null {
  return unlessRefused(() => readRecord(scopeShape, text, { prefix: '' }));
}

function compare<Grant>(
  kind: ScopeChange['kind'],
  parents: Grant[],
  children: Grant[],
  { covers, matches, describe }: GrantRules<Grant>,
): ScopeChange[] {
  const unused = new Set(parents);

  const kept = children.map((grant): ScopeChange => {
    const child = describe(grant);
    const covering = parents.find((candidate) => covers(candidate, grant));
    const parent = covering ?? parents.find((candidate) => matches(candidate, grant));
    if (!parent) return { kind, parent: null, child, change: 'added' };

    unused.delete(parent);
    const row = { kind, parent: describe(parent), child };
    if (!covering) return { ...row, change: 'widened' };
    return { ...row, change: covers(grant, parent) ? 'same' : 'narrowed' };
  });

  const dropped = [...unused].map(
    (grant): ScopeChange => ({ kind, parent: describe(grant), child: null, change: 'dropped' }),
  );
  return [...kept, ...dropped];
}

function toolTerms(grant: ToolGrant): string[] {
  const { max_invocations: calls, max_cost_per_invocation: each, max_total_cost: total } = grant;
  const count = calls === 1 ? '1 call' : `${calls ?? 'unlimited'} calls`;

  return [
    `${grant.operations.join(', ')}: ${count}`,
    ...(each ? [`${each.units} ${each.currency} units a call`] : []),
    ...(total ? [`${total.units} ${total.currency} units in all`] : []),
    ...(grant.dpop_required ? ['proof of possession'] : []),
    ...grant.constraints.map(constraintTerm),
  ];
}

function constraintTerm({ type, value }: Constraint): string {
  return value === undefined ? type : `${type} ${canonicalText(value, 'plain')}`;
}

/** When one scope lies within another. Each child grant needs a single parent grant to cover it. */

import { canonicalText } from '../canonical.ts';
import {
  type Constraint,
  CUMULATIVE,
  type CumulativeApproval,
  type Money,
  type RootBinding,
  type Scope,
  type ToolGrant,
} from '../records/scope.ts';

/** Resource and prompt grants differ only in what they call their pattern. */
export interface PatternGrant {
  pattern: string;
  operations: readonly string[];
}

export function toolName(grant: ToolGrant): string {
  return `${grant.server_id} / ${grant.tool_name}`;
}

export function resourcesOf(scope: Scope): PatternGrant[] {
  return scope.resource_grants.map((grant) => ({ ...grant, pattern: grant.uri_pattern }));
}

export function promptsOf(scope: Scope): PatternGrant[] {
  return scope.prompt_grants.map((grant) => ({ ...grant, pattern: grant.prompt_name }));
}

/** The name of the first child grant that no parent grant covers. */
export function firstUncovered(child: Scope, parent: Scope): string | undefined {
  const tool = uncovered(child.grants, parent.grants, toolCovers);
  if (tool) return toolName(tool);

  const other =
    uncovered(resourcesOf(child), resourcesOf(parent), patternCovers) ??
    uncovered(promptsOf(child), promptsOf(parent), patternCovers);
  return other?.pattern;
}

function uncovered<Grant>(
  children: Grant[],
  parents: Grant[],
  covers: (parent: Grant, child: Grant) => boolean,
): Grant | undefined {
  return children.find((child) => !parents.some((parent) => covers(parent, child)));
}

export function patternMatches({ pattern }: PatternGrant, child: PatternGrant): boolean {
  if (pattern === child.pattern) return true;
  return pattern.endsWith('*') && child.pattern.startsWith(pattern.slice(0, -1));
}

export function patternCovers(parent: PatternGrant, child: PatternGrant): boolean {
  return patternMatches(parent, child) && operationsWithin(parent.operations, child.operations);
}

/** A tool's names take a whole `*`, never a prefix pattern. */
export function toolMatches(parent: ToolGrant, child: ToolGrant): boolean {
  return (
    (parent.server_id === '*' || parent.server_id === child.server_id) &&
    (parent.tool_name === '*' || parent.tool_name === child.tool_name)
  );
}

export function toolCovers(parent: ToolGrant, child: ToolGrant): boolean {
  return (
    toolMatches(parent, child) &&
    operationsWithin(parent.operations, child.operations) &&
    callsWithin(parent.max_invocations, child.max_invocations) &&
    costWithin(parent.max_cost_per_invocation, child.max_cost_per_invocation) &&
    costWithin(parent.max_total_cost, child.max_total_cost) &&
    (parent.dpop_required !== true || child.dpop_required === true) &&
    constraintsKept(parent.constraints, child.constraints)
  );
}

function operationsWithin(parent: readonly string[], child: readonly string[]): boolean {
  return child.every((operation) => parent.includes(operation));
}

function callsWithin(parent: number | undefined, child: number | undefined): boolean {
  return parent === undefined || (child !== undefined && child <= parent);
}

function costWithin(parent: Money | undefined, child: Money | undefined): boolean {
  if (!parent) return true;
  return child?.currency === parent.currency && child.units <= parent.units;
}

/** A child may add constraints freely, except a cumulative approval that its parent lacks. */
function constraintsKept(parents: Constraint[], children: Constraint[]): boolean {
  const cumulative = children.filter((child) => child.type === CUMULATIVE);
  return (
    parents.every((parent) => children.some((child) => keeps(child, parent))) &&
    cumulative.every((child) => parents.some((parent) => keeps(child, parent)))
  );
}

/** To Chio a tighter value is a different constraint, so it does not keep the parent's. */
function keeps(child: Constraint, parent: Constraint): boolean {
  if (child.type !== parent.type) return false;
  if (child.type === CUMULATIVE && parent.type === CUMULATIVE) {
    return keepsApproval(child.value, parent.value);
  }
  return canonicalText(child, 'plain') === canonicalText(parent, 'plain');
}

function keepsApproval(child: CumulativeApproval, parent: CumulativeApproval): boolean {
  const [childBinding, parentBinding] = [child, parent].map(
    ({ cumulative_approval_root_binding: binding }) => binding && bindingText(binding),
  );

  return (
    child.approval_budget_id === parent.approval_budget_id &&
    child.approval_budget_epoch === parent.approval_budget_epoch &&
    costWithin(parent.threshold, child.threshold) &&
    childBinding === parentBinding
  );
}

/** Ed25519 is the default algorithm, and a default is never written. */
export function bindingText(binding: RootBinding): string {
  const algorithm = binding.algorithm === 'ed25519' ? undefined : binding.algorithm;
  return canonicalText({ ...binding, algorithm }, 'plain');
}

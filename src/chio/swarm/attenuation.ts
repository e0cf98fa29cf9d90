/** A hop's proof that it hands on no more than it was given. */

import { digestOf } from '../crypto/digest.ts';
import type { Inspection } from '../inspection.ts';
import { readRecord } from '../records/fields.ts';
import { type Scope, scopeShape } from '../records/scope.ts';
import type { Hop } from '../records/swarm.ts';
import type { SwarmContext } from './context.ts';
import { markersAreWellFormed, markersMatchTheScope } from './cumulative.ts';
import { firstUncovered } from './subset.ts';
import { VIOLATION, violation } from './violation.ts';

type Side = 'parent' | 'child';

/** Siblings share their parent's scope, so each distinct text is hashed and parsed once. */
export class ScopeCache {
  readonly digests = new Map<string, string>();
  readonly parsed = new Map<string, Scope>();
}

export function checkAttenuation(
  hop: Inspection<Hop>,
  cache: ScopeCache,
  context: SwarmContext,
): void {
  scopeMatchesItsHash(hop, 'parent', cache);
  scopeMatchesItsHash(hop, 'child', cache);
  claimsOnlySubsets(hop);
  markersAreWellFormed(hop, hop.record.scopeSubsetProof.cumulativeApproval?.bindings);

  const parent = readScope(hop, 'parent', cache);
  const child = readScope(hop, 'child', cache);
  childIsWithinParent(hop, child, parent);
  markersMatchTheScope(hop, child, context);
}

function scopeText({ scopeSubsetProof: proof }: Hop, side: Side): string {
  return side === 'parent' ? proof.normalizedParentScope : proof.normalizedChildScope;
}

function scopeMatchesItsHash(hop: Inspection<Hop>, side: Side, { digests }: ScopeCache): void {
  const text = scopeText(hop.record, side);
  const actual = digests.get(text) ?? digestOf(text);
  digests.set(text, actual);

  const expected = hop.record[`${side}ScopeHash`];
  if (actual === expected) return;

  const fault = `attenuation witness ${side}_scope_hash mismatch`;
  throw violation(hop, 'altered', fault, { expected, actual });
}

function claimsOnlySubsets(hop: Inspection<Hop>): void {
  if (hop.record.scopeSubsetProof.subsetRelations?.some((relation) => !relation.subset)) {
    throw violation(hop, 'overreach', 'attenuation witness carries a non-subset relation');
  }
}

function readScope(hop: Inspection<Hop>, side: Side, { parsed }: ScopeCache): Scope {
  const text = scopeText(hop.record, side);
  const prefix = `${VIOLATION}attenuation witness ${side} scope is invalid: `;
  const scope = parsed.get(text) ?? readRecord(scopeShape, text, { ...hop.place, prefix });

  parsed.set(text, scope);
  return scope;
}

function childIsWithinParent(hop: Inspection<Hop>, child: Scope, parent: Scope): void {
  const grant = firstUncovered(child, parent);
  if (grant === undefined) return;

  throw violation(hop, 'overreach', 'child scope is not a subset of parent scope', {
    expected: 'every grant covered by one of the parent’s',
    actual: `${grant} is not`,
  });
}

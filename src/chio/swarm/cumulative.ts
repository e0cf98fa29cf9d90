/** Approval budgets shared down a chain. A hop must carry a marker for each that its child holds. */

import { byCodePoint, canonicalText } from '../canonical.ts';
import { digestOf, isDigest, utf8 } from '../crypto/digest.ts';
import { decodeKey, decodeSignature, verifies } from '../crypto/wire.ts';
import type { Inspection } from '../inspection.ts';
import { CUMULATIVE, type RootBinding, type Scope } from '../records/scope.ts';
import type { ApprovalMarker, Hop } from '../records/swarm.ts';
import type { SwarmContext } from './context.ts';
import { bindingText } from './subset.ts';
import { ATTENUATION_INVALID, violation } from './violation.ts';

type At = Inspection<Hop>;

const ROOT_SCHEMA = 'chio.cumulative-approval-root.v1';
const DIGEST_DOMAIN = 'chio.cumulative-approval-root-binding-digest.v1';
const MAX_MARKERS = 64;
const MAX_ID_BYTES = 128;

export function markersAreWellFormed(hop: At, markers: ApprovalMarker[] | undefined): void {
  if (!markers) return;
  if (markers.length === 0 || markers.length > MAX_MARKERS) {
    throw malformed(hop, `delegation marker must contain 1 to ${MAX_MARKERS} bindings`);
  }

  for (const marker of markers) {
    budgetIdIsSized(hop, marker.approval_budget_id);
    currencyIsCode(hop, marker.currency);
    if (!isDigest(marker.root_binding_digest)) {
      throw malformed(hop, 'root binding digest must be lowercase SHA-256 hex');
    }
  }

  if (!markers.every(followsPrevious)) {
    throw malformed(hop, 'delegation bindings must be sorted and unique');
  }
}

export function markersMatchTheScope(hop: At, child: Scope, context: SwarmContext): void {
  const bindings = bindingsIn(child);
  if (bindings.length > 0 && context.profile === 'wrapped') {
    // How the wrapped profile signs a binding is not known, so this cannot be checked.
    context.leaveUnchecked('cumulative-binding');
    return;
  }

  const derived = bindings
    .map((binding) => markerOf(hop, binding, context))
    .sort(compareMarkers)
    .filter(followsPrevious);
  if (derived.length > 0) markersAreWellFormed(hop, derived);

  const carried = hop.record.scopeSubsetProof.cumulativeApproval?.bindings ?? [];
  if (canonicalText(derived, 'plain') !== canonicalText(carried, 'plain')) {
    const fault = 'attenuation witness changed or omitted cumulative approval markers';
    throw violation(hop, 'overreach', fault);
  }
}

function bindingsIn(scope: Scope): RootBinding[] {
  return scope.grants
    .flatMap((grant) => grant.constraints)
    .flatMap((constraint) =>
      constraint.type === CUMULATIVE
        ? (constraint.value.cumulative_approval_root_binding ?? [])
        : [],
    );
}

function markerOf(hop: At, binding: RootBinding, context: SwarmContext): ApprovalMarker {
  const { schema, approval_budget_id, approval_budget_epoch, threshold } = binding.body;
  if (schema !== ROOT_SCHEMA) {
    throw violation(hop, 'malformed', `unsupported cumulative approval root schema ${schema}`);
  }

  signedByItsRoot(hop, binding, context);
  currencyIsCode(hop, threshold.currency);
  budgetIdIsSized(hop, approval_budget_id);

  return {
    approval_budget_id,
    approval_budget_epoch,
    currency: threshold.currency,
    root_binding_digest: digestOf(`${DIGEST_DOMAIN}\0${bindingText(binding)}`),
  };
}

/** The root issuer need not be a trusted key: the witness vouches for the binding's digest. */
function signedByItsRoot(hop: At, binding: RootBinding, { signatures }: SwarmContext): void {
  const key = decodeKey(binding.body.root_issuer, 'plain');
  const signature = decodeSignature(binding.signature, 'plain');
  const failed = `${ATTENUATION_INVALID}signature verification failed`;
  if ('error' in key || 'error' in signature) {
    throw hop.refusal('malformed', 'scopeSubsetProof', failed);
  }

  if (binding.algorithm !== undefined && binding.algorithm !== signature.algorithm) {
    throw malformed(hop, 'root signature algorithm does not match its envelope');
  }

  const message = utf8(`${ROOT_SCHEMA}\0${canonicalText(binding.body, 'plain')}`);
  signatures.add({
    holds: () => verifies(key, signature, message),
    refusal: () => hop.refusal('altered', 'scopeSubsetProof', failed),
  });
}

function budgetIdIsSized(hop: At, id: string): void {
  if (id === '' || utf8(id).length > MAX_ID_BYTES) {
    throw malformed(hop, `budget id must contain 1 to ${MAX_ID_BYTES} bytes`);
  }
}

function currencyIsCode(hop: At, currency: string): void {
  if (!/^[A-Z]{3}$/.test(currency)) {
    throw malformed(hop, 'threshold currency must be an uppercase ISO 4217 code');
  }
}

function malformed(hop: At, fault: string): Error {
  return violation(hop, 'malformed', `cumulative approval ${fault}`);
}

function followsPrevious(marker: ApprovalMarker, index: number, all: ApprovalMarker[]): boolean {
  const previous = all[index - 1];
  return !previous || compareMarkers(previous, marker) < 0;
}

function compareMarkers(left: ApprovalMarker, right: ApprovalMarker): number {
  return (
    byCodePoint(left.approval_budget_id, right.approval_budget_id) ||
    Number(left.approval_budget_epoch - right.approval_budget_epoch) ||
    byCodePoint(left.currency, right.currency) ||
    byCodePoint(left.root_binding_digest, right.root_binding_digest)
  );
}

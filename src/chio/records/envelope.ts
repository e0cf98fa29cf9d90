/** The four files that wrap a swarm's artifacts and bind them to one root signature. */

import * as v from 'valibot';
import { listUnlessEmpty, maybe, openObject, text, texts, u64 } from './fields.ts';

export const ENVELOPE_SCHEMAS = {
  passport: 'chio.transaction-passport.v1',
  evidenceGraph: 'chio.transaction.evidence-graph.v1',
  policy: 'chio.transaction.verifier-policy.v1',
  claimSet: 'chio.transaction.claim-set.v1',
};

const textsOrNone = v.optional(texts, () => []);
const anything = v.optional(v.unknown());

export const passportShape = v.strictObject({
  schema: text,
  id: text,
  issued_at: text,
  not_before: maybe(text),
  expires_at: maybe(text),
  issuer: text,
  evidence_graph_sha256: text,
  evidence_graph_path: text,
  claim_set_sha256: text,
  claim_set_path: text,
  verifier_policy_sha256: text,
  verifier_policy_path: text,
  omission_policy: listUnlessEmpty(v.strictObject({ claim_id: text, status: text, reason: text })),
  signature: text,
});

/** Chio checks these types one at a time, each at its own turn and with its own sentence. */
export const evidenceGraphShape = openObject({
  schema: anything,
  id: anything,
  issued_at: anything,
  nodes: v.array(
    openObject({ path: text, id: anything, schema: anything, sha256: anything, role: anything }),
  ),
  edges: anything,
});

export const policyShape = v.strictObject({
  schema: text,
  id: text,
  issued_at: text,
  required_claims: texts,
  omitted_claims: texts,
  max_reputation_import_weight: maybe(u64),
  unsupported_claims: textsOrNone,
  trusted_market_authority_keys: textsOrNone,
  accepted_passport_issuers: textsOrNone,
  required_evidence_roles: textsOrNone,
  accepted_transparency_states: textsOrNone,
  required_commerce_states: textsOrNone,
});

const claim = v.strictObject({
  claim_id: text,
  status: text,
  required_evidence: textsOrNone,
  evidence_refs: textsOrNone,
  failure_reason: maybe(text),
  verifier_module: text,
});

export const claimSetShape = v.strictObject({
  schema: text,
  id: text,
  issued_at: text,
  claims: v.array(claim),
});

export type Passport = v.InferOutput<typeof passportShape>;
export type UncheckedEvidenceGraph = v.InferOutput<typeof evidenceGraphShape>;
export type Policy = v.InferOutput<typeof policyShape>;
export type PassportClaim = v.InferOutput<typeof claim>;
export type ClaimSet = v.InferOutput<typeof claimSetShape>;

export interface EvidenceNode {
  path: string;
  sha256: string;
  role: string;
  schema: string | undefined;
}

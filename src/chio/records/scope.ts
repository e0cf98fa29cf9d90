/** A capability scope: what a task may call, read and spend. It travels as JSON inside a string. */

import * as v from 'valibot';
import { decodeKey, decodeSignature, normalise } from '../crypto/wire.ts';
import { maybe, openObject, text, texts, u32, u64 } from './fields.ts';

const operations = v.array(
  v.picklist(['invoke', 'read_result', 'read', 'subscribe', 'get', 'delegate']),
);

const money = v.strictObject({ units: u64, currency: text });

const keyText = v.pipe(
  text,
  v.check((key) => !('error' in decodeKey(key, 'plain')), 'must be a public key'),
  v.transform(normalise),
);

const signatureText = v.pipe(
  text,
  v.check((signature) => !('error' in decodeSignature(signature, 'plain')), 'must be a signature'),
  v.transform(normalise),
);

const rootBinding = v.strictObject({
  body: v.strictObject({
    schema: text,
    signer_key_epoch: u64,
    root_capability_id: text,
    root_capability_hash: text,
    root_issuer: keyText,
    root_subject: keyText,
    root_scope_hash: text,
    root_grant_hash: text,
    approval_budget_id: text,
    approval_budget_epoch: u64,
    threshold: money,
    root_expires_at: u64,
  }),
  algorithm: maybe(v.picklist(['ed25519', 'p256', 'p384', 'hybrid'])),
  signature: signatureText,
});

const cumulativeApproval = v.strictObject({
  threshold: money,
  approval_budget_id: text,
  approval_budget_epoch: u64,
  cumulative_approval_root_binding: maybe(rootBinding),
});

const settlement = v.variant('mode', [
  v.strictObject({ mode: v.literal('local_reversible_hold') }),
  v.strictObject({ mode: v.literal('cross_org_escrow'), settlement_profile_sha256: text }),
]);

export const CUMULATIVE = 'require_cumulative_approval_above';

function typed<const Type extends string, Value extends v.GenericSchema>(
  types: Type[],
  value: Value,
): v.StrictObjectSchema<{ type: v.PicklistSchema<Type[], undefined>; value: Value }, undefined> {
  return v.strictObject({ type: v.picklist(types), value });
}

const constraint = v.variant('type', [
  typed(['path_prefix', 'domain_exact', 'domain_glob', 'regex_match', 'seller_exact'], text),
  typed(['max_transaction_amount_usd', 'output_digest_sha256'], text),
  typed(['max_length', 'max_args_size', 'max_rows_returned'], u64),
  typed(['table_allowlist', 'column_denylist', 'audience_allowlist'], texts),
  typed(['memory_store_allowlist', 'memory_write_deny_patterns'], texts),
  typed(['require_dual_approval'], v.boolean()),
  typed(['governed_intent_required'], maybe(v.never())),
  typed(['custom'], v.strictTuple([text, text])),
  typed(['minimum_runtime_assurance'], v.picklist(['none', 'basic', 'attested', 'verified'])),
  typed(['minimum_autonomy_tier'], v.picklist(['direct', 'delegated', 'autonomous'])),
  typed(['operation_class'], v.picklist(['read_only', 'read_write', 'admin'])),
  typed(['content_review_tier'], v.picklist(['none', 'basic', 'strict'])),
  typed(['require_approval_above'], v.strictObject({ threshold_units: u64 })),
  typed(
    ['model_constraint'],
    v.strictObject({
      allowed_model_ids: texts,
      min_safety_tier: maybe(v.picklist(['low', 'standard', 'high', 'restricted'])),
    }),
  ),
  typed(
    ['require_finding_purchase'],
    v.strictObject({ finding_id: text, listing_id: text, settlement }),
  ),
  typed([CUMULATIVE], cumulativeApproval),
]);

const toolGrant = openObject({
  server_id: text,
  tool_name: text,
  operations,
  constraints: v.optional(v.array(constraint), () => []),
  max_invocations: maybe(u32),
  max_cost_per_invocation: maybe(money),
  max_total_cost: maybe(money),
  dpop_required: maybe(v.boolean()),
});

export const scopeShape = openObject({
  grants: v.optional(v.array(toolGrant), () => []),
  resource_grants: v.optional(v.array(openObject({ uri_pattern: text, operations })), () => []),
  prompt_grants: v.optional(v.array(openObject({ prompt_name: text, operations })), () => []),
});

export type Money = v.InferOutput<typeof money>;
export type RootBinding = v.InferOutput<typeof rootBinding>;
export type CumulativeApproval = v.InferOutput<typeof cumulativeApproval>;
export type Constraint = v.InferOutput<typeof constraint>;
export type ToolGrant = v.InferOutput<typeof toolGrant>;
export type Scope = v.InferOutput<typeof scopeShape>;

import { type Inspection, inspect } from '../inspection.ts';
import { ENVELOPE_SCHEMAS, type Policy, policyShape } from '../records/envelope.ts';
import { readRecord } from '../records/fields.ts';
import type { Artifact } from '../records/swarm.ts';
import type { BundleFile } from './layout.ts';
import { distinct, filled, IN_POLICY, UNSUPPORTED_POLICY } from './wording.ts';

type At = Inspection<Policy>;
type ListField = { [Field in keyof Policy]-?: Policy[Field] extends string[] ? Field : never };

/** Claim families that Chio has verifiers for and this program does not. */
export const FOREIGN_FAMILIES = [
  'runtime',
  'risk',
  'enterprise',
  'agent_web',
  'trust_market',
  'public_settlement',
  'disclosure',
  'commerce',
  'finding',
];

/** The claim that each required commerce state calls for. */
export const COMMERCE_CLAIMS = new Map([
  ['authorized', 'claim.commerce.order_replay_consistent'],
  ['fulfilled', 'claim.commerce.order_replay_consistent'],
  ['settled', 'claim.commerce.settlement_lifecycle_bound'],
  ['disputed', 'claim.commerce.settlement_lifecycle_bound'],
  ['refunded', 'claim.commerce.payment_lifecycle_bound'],
]);

const KNOWN_FAMILIES = ['swarm', 'transaction', 'market', ...FOREIGN_FAMILIES];
const TRANSPARENCY_STATES = ['trust_anchored', 'transparency_preview', 'not_present'];

export function inFamily(claim: string, ...families: string[]): boolean {
  return families.some((family) => claim.startsWith(`claim.${family}.`));
}

export function checkPolicy({ path, bytes }: BundleFile): Artifact<Policy> {
  const record = readRecord(policyShape, bytes, { prefix: IN_POLICY, artifact: path });
  const policy = inspect({ path, record });

  headerIsFilled(policy);
  listIsSound(policy, 'required_claims');
  listIsSound(policy, 'omitted_claims');
  listIsSound(policy, 'unsupported_claims');
  weightIsPercentage(policy);
  listIsSound(policy, 'trusted_market_authority_keys');
  listIsSound(policy, 'accepted_passport_issuers');
  listIsSound(policy, 'required_evidence_roles');
  listIsSound(policy, 'accepted_transparency_states', TRANSPARENCY_STATES);
  listIsSound(policy, 'required_commerce_states', [...COMMERCE_CLAIMS.keys()]);
  requiredClaimsAreKnown(policy);

  return { path, record };
}

function headerIsFilled(policy: At): void {
  const sentence = UNSUPPORTED_POLICY + policy.record.schema;
  policy.equals('schema', ENVELOPE_SCHEMAS.policy, sentence, 'malformed');
  filled(policy, 'id', `${IN_POLICY}verifier policy id`);
  filled(policy, 'issued_at', `${IN_POLICY}verifier policy issued_at`);
}

function listIsSound(policy: At, field: ListField[keyof Policy], allowed?: string[]): void {
  distinct(policy, field, {
    label: IN_POLICY + field,
    duplicate: `${IN_POLICY}duplicate verifier policy value in ${field}`,
  });

  const stray = allowed && policy.record[field].find((value) => !allowed.includes(value));
  if (stray === undefined) return;

  const sentence = `${IN_POLICY}unsupported verifier policy value in ${field}: ${stray}`;
  throw policy.refusal('malformed', field, sentence);
}

function weightIsPercentage(policy: At): void {
  if ((policy.record.max_reputation_import_weight ?? 0n) <= 100n) return;

  const sentence = `${IN_POLICY}max reputation import weight must not exceed 100`;
  throw policy.refusal('malformed', 'max_reputation_import_weight', sentence);
}

function requiredClaimsAreKnown(policy: At): void {
  const claim = policy.record.required_claims.find((id) => !inFamily(id, ...KNOWN_FAMILIES));
  if (claim === undefined) return;

  const sentence = `unsupported required proof claim: ${claim}`;
  throw policy.refusal('malformed', 'required_claims', sentence);
}

/** The last envelope rules: does what was proven satisfy the bundle's own policy? */

import { withoutDid } from '../crypto/wire.ts';
import { inspect } from '../inspection.ts';
import type { EvidenceNode } from '../records/envelope.ts';
import { Refused } from '../refusal.ts';
import type { SwarmReport } from '../swarm/report.ts';
import { checkClaimSet } from './claimSet.ts';
import type { Envelope } from './evidence.ts';
import { inFamily } from './policy.ts';
import { filled, IN_EVIDENCE, IN_POLICY, inPassportField } from './wording.ts';

const IN_OMISSIONS = inPassportField('omission_policy');

const OMISSION_STATUSES = [
  'omitted_no_join_path',
  'omitted_privacy_policy',
  'omitted_external_protocol_lacks_slot',
  'omitted_not_applicable',
  'omitted_unsupported_current_version',
];

/** The claims that are proven once the envelope's rules pass. */
const TRANSACTION_CLAIMS = [
  'claim.transaction.passport_root_verified',
  'claim.transaction.evidence_graph_digest_bound',
  'claim.transaction.evidence_graph_structure_verified',
  'claim.transaction.claim_set_digest_bound',
  'claim.transaction.policy_digest_bound',
  'claim.transaction.omission_policy_bound',
];

export function checkClaims(envelope: Envelope, report: SwarmReport): void {
  const passport = envelope.passport.record;

  swarmClaimsAreProven(envelope, report);
  omissionsAreDeclared(envelope);
  issuerIsAccepted(envelope);
  requiredRolesArePresent(envelope);
  transparencyIsAccepted(envelope);

  const claimSet = listedOnce(envelope, 'claim-set', {
    path: passport.claim_set_path,
    sha256: passport.claim_set_sha256,
  });
  listedOnce(envelope, 'verifier-policy', {
    path: passport.verifier_policy_path,
    sha256: passport.verifier_policy_sha256,
  });
  checkClaimSet(envelope, claimSet);

  everyNodeHasSchema(envelope);
  otherClaimsAreProven(envelope);
}

function swarmClaimsAreProven({ policy }: Envelope, report: SwarmReport): void {
  const claim = policy.record.required_claims.find(
    (id) => inFamily(id, 'swarm') && !report.verifiedClaims.includes(id),
  );
  if (claim === undefined) return;

  const sentence = `required swarm claim not verified: ${claim}`;
  throw inspect(policy).refusal('missing', 'required_claims', sentence);
}

function omissionsAreDeclared({ passport, policy }: Envelope): void {
  const declared = new Set(policy.record.omitted_claims);
  const explained = new Set<string>();

  for (const omission of inspect(passport).each('omission_policy')) {
    const { claim_id: id, status } = omission.record;

    filled(omission, 'claim_id', `${IN_OMISSIONS}omission policy claim id`);
    filled(omission, 'reason', `${IN_OMISSIONS}omission policy reason`);
    if (!OMISSION_STATUSES.includes(status)) {
      const sentence = `${IN_OMISSIONS}unsupported omission policy status: ${status}`;
      throw omission.refusal('malformed', 'status', sentence);
    }
    omission.firstOf(
      explained,
      'claim_id',
      `${IN_OMISSIONS}duplicate omission policy claim: ${id}`,
    );
    if (!declared.has(id)) {
      const sentence = `${IN_OMISSIONS}omission policy claim is not declared omitted: ${id}`;
      throw omission.refusal('inconsistent', 'claim_id', sentence);
    }
  }

  const unexplained = policy.record.omitted_claims.find((id) => !explained.has(id));
  if (unexplained === undefined) return;

  const sentence = `${IN_OMISSIONS}passport omission policy missing claim: ${unexplained}`;
  throw inspect(passport).refusal('missing', 'omission_policy', sentence);
}

function issuerIsAccepted({ passport, policy }: Envelope): void {
  const accepted = policy.record.accepted_passport_issuers.map(withoutDid);
  const actual = withoutDid(passport.record.issuer);
  if (accepted.length === 0 || accepted.includes(actual)) return;

  const sentence = `${IN_POLICY}passport issuer not accepted by verifier policy`;
  throw inspect(policy).refusal('inconsistent', 'accepted_passport_issuers', sentence, {
    expected: accepted.join(', '),
    actual,
  });
}

function requiredRolesArePresent({ policy, evidence }: Envelope): void {
  const present = new Set(evidence.record.nodes.map((node) => node.role));
  const role = policy.record.required_evidence_roles.find((required) => !present.has(required));
  if (role === undefined) return;

  const sentence = `${IN_POLICY}missing verifier policy required evidence role: ${role}`;
  throw inspect(policy).refusal('missing', 'required_evidence_roles', sentence);
}

export function transparencyState(nodes: EvidenceNode[]): string {
  const hasPreview = nodes.some(
    ({ role, schema }) => role.includes('transparency') || schema?.includes('transparency'),
  );
  return hasPreview ? 'transparency_preview' : 'not_present';
}

function transparencyIsAccepted({ policy, evidence }: Envelope): void {
  const accepted = policy.record.accepted_transparency_states;
  const state = transparencyState(evidence.record.nodes);
  if (accepted.length === 0 || accepted.includes(state)) return;

  const sentence = `${IN_POLICY}transparency state not accepted by verifier policy: ${state}`;
  throw inspect(policy).refusal('inconsistent', 'accepted_transparency_states', sentence);
}

/** The evidence graph lists the same file for `role` that the passport names. */
function listedOnce(
  { evidence }: Envelope,
  role: string,
  named: { path: string; sha256: string },
): EvidenceNode {
  const graph = inspect(evidence);
  const fault = (sentence: string): Refused =>
    graph.refusal('inconsistent', 'nodes', IN_EVIDENCE + sentence);

  const [node, another] = evidence.record.nodes.filter((listed) => listed.role === role);
  if (!node) throw fault(`minimal governed action evidence missing: ${role}`);
  if (another) throw fault(`duplicate evidence graph node role: ${role}`);

  const endsWithNamedPath = `/${node.path}`.endsWith(`/${named.path}`);
  if (!endsWithNamedPath) throw fault(`${role} evidence graph path mismatch`);
  if (node.sha256 !== named.sha256) throw fault(`${role} evidence graph digest mismatch`);
  return node;
}

function everyNodeHasSchema({ evidence }: Envelope): void {
  const node = evidence.record.nodes.find(({ schema }) => schema === undefined);
  if (!node) return;

  const sentence = `${IN_EVIDENCE}the schema of ${node.path} must be a string`;
  throw new Refused('malformed', sentence, { artifact: evidence.path, field: 'nodes' });
}

function otherClaimsAreProven({ policy }: Envelope): void {
  const claim = policy.record.required_claims.find(
    (id) => inFamily(id, 'market', 'transaction') && !TRANSACTION_CLAIMS.includes(id),
  );
  if (claim === undefined) return;

  const sentence = `required proof claim not verified: ${claim}`;
  throw inspect(policy).refusal('missing', 'required_claims', sentence);
}

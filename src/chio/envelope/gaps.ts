import type { Gap } from '../verdict.ts';
import type { Envelope } from './evidence.ts';
import { FOREIGN_FAMILIES, inFamily } from './policy.ts';

const DISCLOSURE_ROLES = [
  'disclosure-capsule',
  'signed-lineage-subgraph',
  'disclosure-leakage-ledger',
  'disclosure-verifier-privacy-profile',
  'disclosure-crypto-context-report',
  'crypto-verification-context',
  'selective-disclosure-proof',
  'bbs-projection-manifest',
  'transparency-inclusion-proof',
];

/** The parts of an envelope that Chio checks and this verifier does not. */
export function gapsIn({ policy, evidence, statedClaims }: Envelope): Set<Gap> {
  const required = policy.record.required_claims;
  const { nodes } = evidence.record;
  const gaps = new Set<Gap>();

  if (
    required.some((claim) => inFamily(claim, ...FOREIGN_FAMILIES)) ||
    statedClaims.some(({ id, status }) => status === 'verified' && inFamily(id, 'finding'))
  ) {
    gaps.add('foreign-claims');
  }

  if (nodes.some(({ role }) => DISCLOSURE_ROLES.includes(role))) gaps.add('disclosure');

  if (!required.some((claim) => inFamily(claim, 'swarm'))) gaps.add('no-swarm-claims');

  return gaps;
}

/** The three files that the passport names. */

import { digestOfFile } from '../crypto/digest.ts';
import { isObject } from '../json.ts';
import type { EvidenceNode, Passport, Policy } from '../records/envelope.ts';
import { fileSource, readJson } from '../records/fields.ts';
import type { Artifact } from '../records/swarm.ts';
import { Refused } from '../refusal.ts';
import { checkEvidenceGraph, listedPathsArePortable, readEvidenceGraph } from './evidenceGraph.ts';
import { matchesDigest } from './fileDigest.ts';
import type { BundleFile, Layout } from './layout.ts';
import { checkPolicy } from './policy.ts';

export interface StatedClaim {
  id: string;
  status: string;
}

export interface Envelope {
  layout: Layout;
  passport: Artifact<Passport>;
  policy: Artifact<Policy>;
  evidence: Artifact<{ nodes: EvidenceNode[] }>;
  /** Read before the claim set's digest is checked, which Chio leaves until last. */
  statedClaims: StatedClaim[];
}

export async function checkEvidence(
  layout: Layout,
  passport: Artifact<Passport>,
): Promise<Envelope> {
  const { record } = passport;
  const graphFile = layout.named.resolve(record.evidence_graph_path);
  const policyFile = layout.named.resolve(record.verifier_policy_path);

  const graph = readEvidenceGraph(graphFile);
  listedPathsArePortable(graph);
  await isBoundByPassport(graphFile, record.evidence_graph_sha256, 'evidence graph');
  await isBoundByPassport(policyFile, record.verifier_policy_sha256, 'verifier policy');

  const policy = checkPolicy(policyFile);
  const evidence = { path: graph.path, record: { nodes: checkEvidenceGraph(graph) } };
  const statedClaims = claimsStatedIn(layout.named.resolve(record.claim_set_path));

  return { layout, passport, policy, evidence, statedClaims };
}

async function isBoundByPassport(file: BundleFile, expected: string, name: string): Promise<void> {
  const actual = await digestOfFile(file.bytes);
  matchesDigest(file, { expected, actual }, `${name} digest mismatch`);
}

function claimsStatedIn({ path, bytes }: BundleFile): StatedClaim[] {
  const malformed = (fault: string): Refused =>
    new Refused('malformed', `claim set ${fault}`, { artifact: path, field: 'claims' });

  const claimSet = readJson(bytes, fileSource(path));
  const claims = isObject(claimSet) ? claimSet.claims : undefined;
  if (!Array.isArray(claims)) throw malformed('missing claims array');

  return claims.map((claim) => {
    if (!isObject(claim) || typeof claim.claim_id !== 'string') {
      throw malformed('claim_id must be a string');
    }
    if (typeof claim.status !== 'string') throw malformed('status must be a string');
    return { id: claim.claim_id, status: claim.status };
  });
}

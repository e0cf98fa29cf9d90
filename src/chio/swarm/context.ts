/** What the swarm rules share, and the two rules that apply to nearly every artifact. */

import type { Profile } from '../canonical.ts';
import { isDigest } from '../crypto/digest.ts';
import { bodyOf, type SignedBody, signedMessage } from '../crypto/preimages.ts';
import type { SignatureQueue } from '../crypto/signatureQueue.ts';
import {
  DID_PREFIX,
  decodeKey,
  decodeSignature,
  type PublicKey,
  verifies,
  withoutDid,
} from '../crypto/wire.ts';
import type { Inspection } from '../inspection.ts';
import type { Swarm, TaskNode } from '../records/swarm.ts';
import type { Gap } from '../verdict.ts';

export interface SwarmContext extends Swarm {
  now: bigint;
  profile: Profile;
  tasks: ReadonlyMap<string, TaskNode>;
  witnessKeys: ReadonlySet<string>;
  signatures: SignatureQueue;
  /** Issuers already decoded, since one key usually signs thousands of artifacts. */
  issuers: Map<string, PublicKey>;
  leaveUnchecked: (gap: Gap) => void;
}

export function indexBy<Entry>(
  entries: readonly Entry[],
  idOf: (entry: Entry) => string,
): Map<string, Entry> {
  return new Map(entries.map((entry) => [idOf(entry), entry]));
}

export function sameSet(list: readonly string[], members: Iterable<string>): boolean {
  const listed = new Set(list);
  const required = new Set(members);
  return listed.size === required.size && list.every((entry) => required.has(entry));
}

export function hasSchema(
  at: Inspection<{ schema: string }>,
  { schemaId }: { schemaId: string },
  label: string,
): void {
  const sentence = `unsupported swarm ${label} schema: ${at.record.schema}`;
  at.equals('schema', schemaId, sentence, 'malformed');
}

export function belongsToGraph(
  at: Inspection<{ graphId: string }>,
  { graph }: SwarmContext,
  label: string,
): void {
  at.equals('graphId', graph.record.graphId, `swarm ${label} graph id mismatch`);
}

interface Naming {
  label: string;
  id: string;
  /** Chio says "pinned" of the revocation epoch alone. */
  trusted?: 'pinned';
}

export function signedByWitness(
  at: Inspection<SignedBody & { issuer: string; signature: string }>,
  context: SwarmContext,
  naming: Naming,
): void {
  const seal = { field: 'signature', signature: at.record.signature, body: bodyOf(at.record) };
  sealedByWitness(at, context, naming, seal);
}

export function sealedByWitness(
  at: Inspection<{ issuer: string }>,
  context: SwarmContext,
  { label, id, trusted }: Naming,
  seal: { field: string; signature: string; body: SignedBody },
): void {
  const key = issuerKey(at, context);
  if (!context.witnessKeys.has(key.text)) {
    const sentence = `swarm ${label} issuer is not ${trusted ?? 'trusted'}: ${id}`;
    throw at.refusal('untrusted', 'issuer', sentence, {
      signer: { role: 'witness', key: key.text },
    });
  }

  const invalid = `swarm ${label} signature invalid: ${id}`;
  const signature = decodeSignature(seal.signature, context.profile);
  if ('error' in signature) {
    throw at.refusal('malformed', seal.field, `${invalid}: ${signature.error}`);
  }

  context.signatures.add({
    holds: () => verifies(key, signature, signedMessage(seal.body, context.profile)),
    refusal: () => at.refusal('altered', seal.field, invalid),
  });
}

function issuerKey(at: Inspection<{ issuer: string }>, context: SwarmContext): PublicKey {
  const { issuer } = at.record;
  const known = context.issuers.get(issuer);
  if (known) return known;

  if (issuer.startsWith(DID_PREFIX) && !isDigest(withoutDid(issuer))) {
    const sentence = 'swarm witness issuer did:chio is not self-certifying';
    throw at.refusal('malformed', 'issuer', sentence, { actual: issuer });
  }

  const key = decodeKey(withoutDid(issuer), context.profile);
  if ('error' in key) {
    const sentence = `swarm witness issuer public key invalid: ${key.error}`;
    throw at.refusal('malformed', 'issuer', sentence, { actual: issuer });
  }

  context.issuers.set(issuer, key);
  return key;
}

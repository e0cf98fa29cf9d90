import { digestOf } from '../crypto/digest.ts';
import type { Envelope } from '../envelope/evidence.ts';
import { matchesDigest } from '../envelope/fileDigest.ts';
import type { BundleFile } from '../envelope/layout.ts';
import type { EvidenceNode } from '../records/envelope.ts';
import type { RuntimeKind } from '../records/runtime.ts';
import { Refused } from '../refusal.ts';

export function nodesOf({ evidence }: Envelope, { role, schemaId }: RuntimeKind): EvidenceNode[] {
  return evidence.record.nodes.filter(
    (node) => node.role === role || (schemaId !== undefined && node.schema === schemaId),
  );
}

/** A node's file, once its bytes match the evidence graph. `mismatch` opens that refusal. */
export function fileOfNode(
  { layout }: Envelope,
  { path, sha256 }: EvidenceNode,
  wording: { missing: string; mismatch: string },
): BundleFile {
  const file = layout.listed.find(path);
  if (!file) throw new Refused('missing', `${wording.missing}: ${path}`, { artifact: path });

  matchesDigest(file, { expected: sha256, actual: digestOf(file.bytes) }, wording.mismatch);
  return file;
}

/** Loads the swarm's artifacts, each only after its bytes match the evidence graph's digest. */

import { digestOfFile } from '../crypto/digest.ts';
import type { EvidenceNode } from '../records/envelope.ts';
import { fileSource, readRecord } from '../records/fields.ts';
import { type Artifact, type ArtifactKind, KINDS, type Swarm } from '../records/swarm.ts';
import { Refused } from '../refusal.ts';
import type { Envelope } from './evidence.ts';
import { matchesDigest } from './fileDigest.ts';
import type { BundleFile } from './layout.ts';

/** How many files are hashed at once. It also limits the work wasted after a refusal. */
const BATCH_SIZE = 256;

export async function loadSwarm(
  { layout, evidence }: Envelope,
  onProgress: (done: number, total: number) => void,
): Promise<Swarm> {
  const { nodes } = evidence.record;
  let loaded = 0;

  async function all<Fields>(kind: ArtifactKind<Fields>): Promise<Artifact<Fields>[]> {
    const listed = nodes.filter((node) => node.role === kind.role);
    const artifacts: Artifact<Fields>[] = [];

    for (let start = 0; start < listed.length; start += BATCH_SIZE) {
      const batch = listed.slice(start, start + BATCH_SIZE);
      const digests = await Promise.all(
        batch.map((node) => digestIfPresent(layout.listed.find(node.path))),
      );

      for (const [index, node] of batch.entries()) {
        declaresItsSchema(node, kind.schemaId);
        artifacts.push(read(kind, node, layout.listed.resolve(node.path), digests[index] ?? ''));
        loaded += 1;
        onProgress(loaded, nodes.length);
      }
    }
    return artifacts;
  }

  async function one<Fields>(kind: ArtifactKind<Fields>): Promise<Artifact<Fields>> {
    const detail = { artifact: evidence.path, field: 'nodes' };
    if (nodes.filter((node) => node.role === kind.role).length > 1) {
      throw new Refused('inconsistent', `multiple swarm artifact roles: ${kind.role}`, detail);
    }

    const [artifact] = await all(kind);
    if (artifact) return artifact;
    throw new Refused('missing', `missing swarm artifact role: ${kind.role}`, detail);
  }

  return {
    graph: await one(KINDS.graph),
    pool: await one(KINDS.pool),
    epoch: await one(KINDS.epoch),
    tokens: await all(KINDS.token),
    chains: await all(KINDS.chain),
    joins: await all(KINDS.join),
    routes: await all(KINDS.route),
    terminals: await all(KINDS.terminal),
  };
}

async function digestIfPresent(file: BundleFile | undefined): Promise<string | undefined> {
  return file && digestOfFile(file.bytes);
}

function declaresItsSchema({ path, schema }: EvidenceNode, expected: string): void {
  if (schema === expected) return;

  const sentence =
    schema === undefined
      ? `missing swarm artifact schema for ${path}`
      : `unsupported swarm artifact schema for ${path}: ${schema}`;
  throw new Refused('malformed', sentence, { artifact: path, expected, actual: schema });
}

function read<Fields>(
  kind: ArtifactKind<Fields>,
  node: EvidenceNode,
  file: BundleFile,
  actual: string,
): Artifact<Fields> {
  const subject = `swarm artifact digest mismatch for ${node.path}`;
  matchesDigest(file, { expected: node.sha256, actual }, subject);

  return { path: file.path, record: readRecord(kind.shape, file.bytes, fileSource(file.path)) };
}

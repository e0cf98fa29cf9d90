/** Reads a bundle's contents for display. Nothing here is verified. */

import type { Profile } from './canonical.ts';
import { digestOf } from './crypto/digest.ts';
import { recordDigest } from './crypto/preimages.ts';
import {
  type BundleFile,
  type BundleFiles,
  type Layout,
  MANIFEST,
  ordinaryLayout,
} from './envelope/layout.ts';
import { readKey } from './keys.ts';
import { evidenceGraphShape, type Passport, passportShape } from './records/envelope.ts';
import { openObject, text, tryRecord } from './records/fields.ts';
import { manifestShape, signatureShape } from './records/manifest.ts';
import { type Artifact, type ArtifactKind, KINDS, type Swarm } from './records/swarm.ts';
import { type Signer, unlessRefused } from './refusal.ts';
import { poolDigest } from './swarm/poolDigest.ts';

/** As much of a swarm as could be read. */
export type PartialSwarm = Omit<Swarm, 'graph' | 'pool' | 'epoch'> &
  Partial<Pick<Swarm, 'graph' | 'pool' | 'epoch'>>;

export interface BundleOutline {
  swarm: PartialSwarm;
  /** The passport's own digest. It identifies the bundle, since the passport digests the rest. */
  bundleSha256: string | null;
  /** Null unless the bundle is an export. */
  manifestSha256: string | null;
  graphSha256: string | null;
  poolSha256: string | null;
  signers: Signer[];
}

/** `judged` is what the verifier loaded. A verified bundle is shown from those records only. */
export function readOutline(
  files: BundleFiles,
  judged: Swarm | null,
  profile: Profile | null,
): BundleOutline {
  const layout = unlessRefused(() => ordinaryLayout(files));
  const passport = tryRecord(passportShape, layout?.passport.bytes);
  const swarm = judged ?? readPartialSwarm(listedFiles(layout, passport) ?? allFiles(files));

  const manifestBytes = files.get(MANIFEST);
  const manifest = tryRecord(manifestShape, manifestBytes);
  const signature =
    manifest && tryRecord(signatureShape, files.get(manifest.signature.signature_ref));
  const manifestPassport =
    manifest && tryRecord(passportShape, files.get(manifest.transaction_passport_ref.path));

  return {
    swarm,
    bundleSha256: layout && digestOf(layout.passport.bytes),
    manifestSha256: manifestBytes ? digestOf(manifestBytes) : null,
    graphSha256: swarm.graph ? recordDigest(swarm.graph.record, profile ?? 'wrapped') : null,
    poolSha256: swarm.pool ? poolDigest(swarm.pool.record) : null,
    signers: [
      ...signersAs('bundle', signature?.signatures.map(({ keyid }) => ({ issuer: keyid })) ?? []),
      ...signersAs(
        'root',
        [passport, manifestPassport].flatMap((record) => record ?? []),
      ),
      ...witnessesOf(swarm),
    ],
  };
}

function listedFiles(layout: Layout | null, passport: Passport | null): BundleFile[] | undefined {
  const file = passport ? layout?.named.find(passport.evidence_graph_path) : undefined;
  const evidence = tryRecord(evidenceGraphShape, file?.bytes);
  const paths = evidence && new Set(evidence.nodes.map((node) => node.path));

  return paths ? [...paths].flatMap((path) => layout?.listed.find(path) ?? []) : undefined;
}

function allFiles(files: BundleFiles): BundleFile[] {
  return [...files].map(([path, bytes]) => ({ path, bytes }));
}

function readPartialSwarm(files: BundleFile[]): PartialSwarm {
  const withSchema = openObject({ schema: text });
  const schemas = files.map(({ bytes }) => tryRecord(withSchema, bytes)?.schema);

  const all = <Fields>({ schemaId, shape }: ArtifactKind<Fields>): Artifact<Fields>[] =>
    files.flatMap((file, index) => {
      const record = schemas[index] === schemaId && tryRecord(shape, file.bytes);
      return record ? [{ path: file.path, record }] : [];
    });

  return {
    graph: all(KINDS.graph)[0],
    pool: all(KINDS.pool)[0],
    epoch: all(KINDS.epoch)[0],
    tokens: all(KINDS.token),
    chains: all(KINDS.chain),
    joins: all(KINDS.join),
    routes: all(KINDS.route),
    terminals: all(KINDS.terminal),
  };
}

function witnessesOf({
  graph,
  epoch,
  tokens,
  chains,
  joins,
  routes,
  terminals,
}: PartialSwarm): Signer[] {
  const signed = [graph, epoch, ...tokens, ...joins, ...routes, ...terminals];
  const hops = chains.flatMap(({ record }) => record.hops);

  return signersAs('witness', [...signed.flatMap((artifact) => artifact?.record ?? []), ...hops]);
}

function signersAs(role: Signer['role'], records: { issuer: string }[]): Signer[] {
  const issuers = new Set(records.map(({ issuer }) => issuer));
  const keys = [...issuers]
    .map(readKey)
    .flatMap((reading) => ('key' in reading ? reading.key : []));

  return [...new Set(keys)].map((key) => ({ role, key }));
}

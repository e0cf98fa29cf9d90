/** Mints bundles for samples, the demo, tests and benchmarks. It runs no tasks. */

import { gzipSync } from 'fflate';
import { packTar } from 'modern-tar';
import type { Profile } from '../canonical.ts';
import type { Bytes } from '../crypto/digest.ts';
import { recordDigest } from '../crypto/preimages.ts';
import type { BundleFiles } from '../envelope/layout.ts';
import type { Trust } from '../keys.ts';
import { reportOn } from '../swarm/report.ts';
import { draftSwarm } from './draft.ts';
import { draftEnvelope, draftEvidenceGraph, listFiles, sealBundle } from './envelope.ts';
import { draftExport, sealExport } from './export.ts';
import type { FlawName } from './flawList.ts';
import { INTRODUCE_FLAW } from './flaws.ts';
import { addNegativeCases } from './negativeCases.ts';
import { type Plan, RELEASE_PLAN } from './plans.ts';
import { draftRuntime, sealRuntime } from './runtime.ts';
import { signSwarm } from './sign.ts';
import { type MintKeys, sampleKeys, trustIn } from './signingKey.ts';

export { FLAWS, type FlawName } from './flawList.ts';
export { treePlan } from './plans.ts';
export { freshKeys, type MintKeys, sampleKeys, trustIn } from './signingKey.ts';

/** A bundle starts a little in the past, so that a reviewer's slower clock accepts it. */
const BACKDATE_MS = 10 * 60_000;
const LIFETIME_MS = 10 * 365 * 24 * 3_600_000;
const WRAPPED_TASK_CEILING = 1024;

export interface MintOptions {
  nowMs: number;
  /** Default: the published sample keys. */
  keys?: MintKeys;
  graphId?: string;
  planner?: string;
  plan?: Plan;
  /** Default: wrapped, unless the plan is past that profile's ceiling. */
  profile?: Profile;
  flaw?: FlawName;
  /** Adds what `chio proof export` adds: a signed manifest, runtime parity and negative cases. */
  exported?: boolean;
}

export interface MintedBundle extends Trust {
  files: Map<string, Bytes>;
  graphId: string;
  graphSha256: string;
}

export async function mintBundle(options: MintOptions): Promise<MintedBundle> {
  const { nowMs, flaw, keys = sampleKeys(), plan = RELEASE_PLAN } = options;
  const { graphId = 'sample-release', planner = 'did:chio:release-planner' } = options;
  const profile =
    options.profile ?? (plan.tasks.length > WRAPPED_TASK_CEILING ? 'plain' : 'wrapped');

  const swarm = draftSwarm(plan, {
    graphId,
    planner,
    issuer: keys.witness.did,
    startMs: BigInt(Math.floor(Math.max(0, nowMs - BACKDATE_MS))),
    endMs: BigInt(Math.floor(nowMs + LIFETIME_MS)),
  });
  if (flaw) INTRODUCE_FLAW[flaw](swarm);
  await signSwarm(swarm, keys.witness, profile);

  const envelope = draftEnvelope(swarm, keys.root.did);
  const { passport } = envelope;
  const runtime = options.exported
    ? draftRuntime(`run-${graphId}`, swarm.graph.record.createdAtUnixMs)
    : null;
  const listed = [...listFiles(swarm, envelope), ...(runtime ? sealRuntime(runtime, profile) : [])];
  const evidenceGraph = draftEvidenceGraph(listed, passport);
  const files = await sealBundle({ listed, evidenceGraph, passport }, keys.root, profile);

  if (runtime) {
    const negativeCases = await addNegativeCases(
      files,
      async (name) => (await mintBundle({ nowMs, keys, profile, flaw: name })).files,
    );
    const parts = {
      passport,
      listed,
      report: reportOn(swarm),
      parity: runtime.parity,
      negativeCases,
    };
    await sealExport(files, draftExport(parts, keys.bundle), keys.bundle);
  }

  const graphSha256 = recordDigest(swarm.graph.record, profile);
  return { files, graphId, graphSha256, ...trustIn(keys) };
}

/** A .tgz with the bundle at its top level, as Chio reads one. */
export async function packBundle(files: BundleFiles): Promise<Bytes> {
  const entries = [...files].map(([name, body]) => ({
    header: { name, size: body.length, mtime: new Date(0) },
    body,
  }));
  return gzipSync(await packTar(entries), { mtime: 0 });
}

/** What a request needs in order to name its proof and carry it. */
export async function mintProof(options: MintOptions): Promise<MintedBundle & { archive: Bytes }> {
  const bundle = await mintBundle(options);
  return { ...bundle, archive: await packBundle(bundle.files) };
}

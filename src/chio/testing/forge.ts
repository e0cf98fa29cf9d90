/** Bundles that are wrong in one chosen way, with every other signature and digest intact. */

import { draftSwarm } from '../mint/draft.ts';
import { draftEnvelope, draftEvidenceGraph, listFiles, sealBundle } from '../mint/envelope.ts';
import { draftExport, sealExport } from '../mint/export.ts';
import { addMutation } from '../mint/negativeCases.ts';
import { RELEASE_PLAN } from '../mint/plans.ts';
import { draftRuntime, sealRuntime } from '../mint/runtime.ts';
import { signSwarm } from '../mint/sign.ts';
import { SigningKey, sampleKeys, trustIn } from '../mint/signingKey.ts';
import { reportOn } from '../swarm/report.ts';
import { reasonOf } from '../verdict.ts';
import { verifyBundle } from '../verify.ts';

export const NOW = 1_800_000_001_000;
export const KEYS = sampleKeys();
export const TRUST = { ...trustIn(KEYS), nowMs: NOW };
export const STRANGER = SigningKey.fromPhrase('a stranger');

export const DIGEST = 'ab'.repeat(32);
export const NOT_A_POINT = `02${'00'.repeat(31)}`;
export const WRONG_SIGNATURE = await STRANGER.sign(new Uint8Array());

/**
 * Changes by dotted path. A function receives the old value and returns the new one. A path starts at:
 * - `graph`, `pool`, `epoch`, or the first `token`, `chain`, `hop`, `join`, `route` or `terminal`;
 *   or `swarm`, for its lists. These change before signing.
 * - `passport`, `policy`, `claimSet`, `listed` (the files to list) or `evidence`, before sealing.
 * - `runtime`, with `{ runtime: true }`: the parity report and its seven files, before their digests.
 * - `manifest`, `stored`, `display`, `trustRoots`, `signature` or `unsealed` (the files so far), with
 *   `{ exported: true }`, before the export is digested and signed.
 * - `files`, the finished bundle.
 */
export type Edits = Record<string, unknown>;

function applyEdits(edits: Edits, roots: Record<string, unknown>) {
  for (const [path, value] of Object.entries(edits)) {
    const steps = path.split('.');
    if (!(steps[0] in roots)) continue;

    const field = steps.pop();
    const holder = steps.reduce((inside, step) => inside[step], roots);
    holder[field] = typeof value === 'function' ? value(holder[field]) : value;
  }
  return roots;
}

export async function forge(
  edits: Edits = {},
  { profile = 'wrapped', plan = RELEASE_PLAN, runtime = false, exported = false } = {},
) {
  const swarm = draftSwarm(plan, {
    graphId: 'graph',
    planner: 'planner',
    issuer: KEYS.witness.did,
    startMs: BigInt(NOW - 1000),
    endMs: BigInt(NOW + 1000),
  });
  const envelope = draftEnvelope(swarm, KEYS.root.did);

  applyEdits(edits, {
    swarm,
    graph: swarm.graph.record,
    pool: swarm.pool.record,
    epoch: swarm.epoch.record,
    token: swarm.tokens[0].record,
    chain: swarm.chains[0].record,
    hop: swarm.chains[0].record.hops[0],
    join: swarm.joins[0]?.record,
    route: swarm.routes[0].record,
    terminal: swarm.terminals[0].record,
  });
  await signSwarm(swarm, KEYS.witness, edits.swarmProfile ?? profile);

  const { passport } = applyEdits(edits, envelope);
  const run = runtime ? applyEdits(edits, { runtime: draftRuntime('run', 0n) }).runtime : undefined;
  const runFiles = run ? sealRuntime(run, profile) : [];
  const { listed } = applyEdits(edits, { listed: [...listFiles(swarm, envelope), ...runFiles] });
  const { evidence } = applyEdits(edits, { evidence: draftEvidenceGraph(listed, passport) });
  const files = await sealBundle({ listed, evidenceGraph: evidence, passport }, KEYS.root, profile);

  if (exported) {
    const negativeCases = [addMutation(files)];
    const parts = { passport, listed, report: reportOn(swarm), parity: run?.parity, negativeCases };
    const draft = applyEdits(edits, { ...draftExport(parts, KEYS.bundle), unsealed: files });
    await sealExport(files, draft, KEYS.bundle);
  }

  return applyEdits(edits, { files }).files;
}

export async function verdictFor(edits: Edits, { trust = {}, ...options } = {}) {
  return (await verifyBundle(await forge(edits, options), { ...TRUST, ...trust })).verdict;
}

export async function sentenceFor(edits: Edits, options = {}) {
  return reasonOf(await verdictFor(edits, options));
}

/** Appends a changed copy of a list's first entry. */
export const withCopy =
  (changes = {}) =>
  (list) => [...list, { ...structuredClone(list[0]), ...changes }];

/** Appends a changed copy of the first artifact, in a file of its own. */
export const withTwin = (changes) => (artifacts) => [
  ...artifacts,
  { path: 'twin.json', record: { ...structuredClone(artifacts[0].record), ...changes } },
];

export const withoutFirst = (list) => list.slice(1);

/** Changes one file's text in a finished bundle. Null removes the file. */
export const rewrite = (path: string, change) => (files) => {
  const text = change(new TextDecoder().decode(files.get(path)));
  if (text === null) files.delete(path);
  else files.set(path, new TextEncoder().encode(text));
  return files;
};

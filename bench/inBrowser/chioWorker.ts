/** Runs in a browser's worker, as the verifier does. */

import { hexToBytes } from '@noble/hashes/utils.js';
import type { Profile } from '../../src/chio/canonical.ts';
import { bodyOf, hopBodyOf, signedMessage } from '../../src/chio/crypto/preimages.ts';
import { type MintedBundle, mintBundle, treePlan } from '../../src/chio/mint/index.ts';
import type { Swarm } from '../../src/chio/records/swarm.ts';
import { verifyBundle } from '../../src/chio/verify.ts';
import { serve } from './serve.ts';

export interface Trial {
  tasks: number;
  profile: Profile;
  rounds: number;
}

export interface Timings {
  files: number;
  bytes: number;
  signatures: number;
  verifyMs: number[];
  floorMs: number[];
}

const NOW_MS = 1_800_000_000_000;

async function measure({ tasks, profile, rounds }: Trial): Promise<Timings> {
  const bundle = await mintBundle({ nowMs: NOW_MS, profile, plan: treePlan(tasks) });

  async function verify(): Promise<Swarm> {
    const { verdict, swarm } = await verifyBundle(bundle.files, { ...bundle, nowMs: NOW_MS });
    if (verdict.verdict !== 'verified' || !swarm) throw new Error('The bundle did not verify.');
    return swarm;
  }

  const floor = await prepareFloor(bundle, await verify(), profile);
  const timings: Timings = {
    files: bundle.files.size,
    bytes: [...bundle.files.values()].reduce((sum, bytes) => sum + bytes.length, 0),
    signatures: floor.signatures,
    verifyMs: [],
    floorMs: [],
  };

  // In turns, so that a busy machine slows both alike.
  for (let round = 0; round < rounds; round += 1) {
    timings.floorMs.push(await timed(floor.run));
    timings.verifyMs.push(await timed(verify));
  }
  return timings;
}

/** The swarm's signature checks and every file's hash, with the messages made beforehand. */
async function prepareFloor(
  { files, witnessKeys }: MintedBundle,
  { graph, epoch, tokens, joins, routes, terminals, chains }: Swarm,
  profile: Profile,
): Promise<{ signatures: number; run: () => Promise<void> }> {
  const { subtle } = crypto;
  const key = await subtle.importKey('raw', hexToBytes(witnessKeys.join()), 'Ed25519', false, [
    'verify',
  ]);

  const records = [graph, epoch, ...tokens, ...joins, ...routes, ...terminals];
  const signed = [
    ...records.map(({ record }) => ({ body: bodyOf(record), signature: record.signature })),
    ...chains.flatMap(({ record }) =>
      record.hops.map((hop) => ({ body: hopBodyOf(record, hop), signature: hop.witnessSignature })),
    ),
  ];
  const checks = signed.map(({ body, signature }) => ({
    message: signedMessage(body, profile),
    signature: hexToBytes(signature),
  }));

  async function run(): Promise<void> {
    await Promise.all([...files.values()].map((bytes) => subtle.digest('SHA-256', bytes)));
    const results = await Promise.all(
      checks.map(({ signature, message }) => subtle.verify('Ed25519', key, signature, message)),
    );
    if (results.includes(false)) throw new Error('A signature of the floor did not verify.');
  }

  return { signatures: checks.length, run };
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

serve(measure);

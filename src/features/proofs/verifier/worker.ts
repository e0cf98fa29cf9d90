/** Unpacking, hashing and signatures happen here, off the page's thread. It keeps no state. */

import { expose } from 'comlink';
import { CHECK_TITLES } from '../../../chio/checks.ts';
import type { ClaimedGraph } from '../../../chio/claimedGraph.ts';
import { type Examination, examine } from '../../../chio/examine.ts';
import type { Contents, FoundBundle } from '../../../chio/intake/bundle.ts';
import { findBundles } from '../../../chio/intake/findBundles.ts';
import type { Trust } from '../../../chio/keys.ts';
import { mintBundle } from '../../../chio/mint/index.ts';
import { checkProof, type ProofCheck } from '../../../chio/proofCheck.ts';
import type { VerifyOptions } from '../../../chio/run.ts';
import type { PickedFile } from '../open/files.ts';

export interface Work {
  label: string;
  done: number;
  /** Zero where the amount is not known. */
  total: number;
}

const REPORT_EVERY_MS = 100;
let reportedAt = 0;

function report(work: Work): void {
  if (performance.now() - reportedAt < REPORT_EVERY_MS) return;

  reportedAt = performance.now();
  postMessage({ work });
}

function openBase64(archive: string): Promise<FoundBundle[]> {
  const standard = archive.replaceAll('-', '+').replaceAll('_', '/');
  const read = async (): Promise<Uint8Array<ArrayBuffer>> =>
    Uint8Array.from(atob(standard), (character) => character.charCodeAt(0));

  return findBundles([{ path: 'archiveBase64', size: (archive.length * 3) / 4, read }]);
}

const verifier = {
  open(files: PickedFile[]): Promise<FoundBundle[]> {
    const offered = files.map(({ path, file }) => ({
      path,
      size: file.size,
      read: async () => new Uint8Array(await file.arrayBuffer()),
    }));
    return findBundles(offered, (done, total) => report({ label: 'Reading files', done, total }));
  },

  /** `proof` is a base64 archive, or what `open` returned. */
  async checkProof(
    proof: string | FoundBundle[],
    claim: ClaimedGraph,
    options: VerifyOptions,
  ): Promise<ProofCheck> {
    return checkProof(typeof proof === 'string' ? await openBase64(proof) : proof, claim, options);
  },

  examine(contents: Contents, trust: Trust, nowMs: number): Promise<Examination> {
    return examine(contents, {
      ...trust,
      nowMs,
      onProgress: ({ check, done, total }) => report({ label: CHECK_TITLES[check], done, total }),
    });
  },

  mint: mintBundle,
};

export type VerifierApi = typeof verifier;

expose(verifier);

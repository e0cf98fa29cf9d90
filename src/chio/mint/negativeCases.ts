/** The negative cases of a sample export: a changed manifest, and a bundle for each flaw. */

import type { Bytes } from '../crypto/digest.ts';
import { type BundleFiles, MANIFEST, PASSPORT } from '../envelope/layout.ts';
import { failureCode } from '../failureCodes.ts';
import { EXPORT_SCHEMAS, type NegativeCase } from '../records/manifest.ts';
import { fileOf } from './envelope.ts';
import { FLAWS, type FlawName } from './flawList.ts';

/** Adds the cases' files to `files`, and returns the manifest's entries for them. */
export async function addNegativeCases(
  files: Map<string, Bytes>,
  mintFlawed: (flaw: FlawName) => Promise<BundleFiles>,
): Promise<NegativeCase[]> {
  const cases = [addMutation(files)];

  for (const { name, sentence } of FLAWS) {
    const folder = `negatives/catalog/${name}/`;
    for (const [path, bytes] of await mintFlawed(name)) files.set(folder + path, bytes);
    cases.push(caseOf(name, folder + PASSPORT, failureCode(sentence)));
  }
  return cases;
}

export function addMutation(files: Map<string, Bytes>): NegativeCase {
  const id = 'report-hash-mismatch';
  const negative = caseOf(id, `negatives/${id}.json`, 'proof-room.report.hash-mismatch');

  const descriptor = {
    schema: EXPORT_SCHEMAS.mutation,
    id,
    expected_failure_code: negative.expected_failure_code,
    base_manifest: MANIFEST,
    mutation: { path: ['verifier_report_ref', 'sha256'], value: '0'.repeat(64) },
  };
  files.set(negative.path, fileOf(descriptor));
  return negative;
}

function caseOf(id: string, path: string, code: string): NegativeCase {
  return { id, path, expected_failure_code: code, observed_failure_code: code };
}

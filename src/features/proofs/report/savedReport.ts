/** The file that "Save report" writes. Chio's report alone would make any run look like a pass. */

import { nameOf } from '../../../chio/envelope/layout.ts';
import { NOT_CHECKED } from '../../../chio/explain.ts';
import { isTestKey } from '../../../chio/keys.ts';
import { reportOf, type Verdict } from '../../../chio/verdict.ts';
import { fileStamp } from '../../../ui/download.ts';
import type { Result } from '../workbench.ts';

/** File systems allow 255 bytes, and a letter may take four. */
const MAX_NAME_LETTERS = 50;

export function reasonsFor(verdict: Verdict): string[] {
  if (verdict.verdict === 'verified') return [];
  if (verdict.verdict === 'rejected') return [verdict.refusal.sentence];
  return verdict.gaps.map((gap) => `Not checked: ${NOT_CHECKED[gap]}`);
}

export function savedReport(result: Result): object {
  const { verdict, bundle, signers, keys } = result;

  return {
    format: 'swarmdeck.proof-verdict',
    version: 1,
    path: bundle.path,
    verdict: verdict.verdict,
    reasons: reasonsFor(verdict),
    notes: bundle.notes,
    timeUsed: new Date(result.atMs).toISOString(),
    timeChosenByReviewer: result.isAsOf,
    bundleSha256: result.bundleSha256,
    manifestSha256: result.manifestSha256,
    signers: signers.map(({ role, key }) => ({
      role,
      key,
      trusted: keys.some((trusted) => trusted.role === role && trusted.key === key),
      testKey: isTestKey(key),
    })),
    report: reportOf(verdict),
  };
}

export function savedReportName({ bundle, swarm, verdict, atMs }: Result): string {
  const name = nameOf(bundle.path) || swarm.graph?.record.graphId || 'bundle';
  const letters = [...name.replace(/[^\p{L}\p{N}._-]+/gu, '-')].slice(0, MAX_NAME_LETTERS);

  return `${letters.join('')}-${verdict.verdict}-${fileStamp(atMs)}.json`;
}

/**
 * The verifier. Start an audit here. `transaction.ts` lists the checks of every bundle and
 * `manifest/manifest.ts` those of an export, and each check's own file opens with its rules in order.
 */

import type { CheckResult } from './checks.ts';
import { type BundleFiles, MANIFEST, ordinaryLayout } from './envelope/layout.ts';
import { checkManifest } from './manifest/manifest.ts';
import type { Swarm } from './records/swarm.ts';
import { type Refusal, Refused } from './refusal.ts';
import { type NegativeCaseResult, Run, type VerifyOptions } from './run.ts';
import { checkTransaction } from './transaction.ts';
import type { Verdict } from './verdict.ts';

export interface Verification {
  verdict: Verdict;
  checks: CheckResult[];
  /** An export's negative cases, as far as they were run. */
  negativeCases: NegativeCaseResult[];
  /** The records that were checked, or null if the run ended before all were loaded. */
  swarm: Swarm | null;
}

/** Returns a verdict for any input. It reads only its arguments: no clock, network or settings. */
export async function verifyBundle(
  files: BundleFiles,
  options: VerifyOptions,
): Promise<Verification> {
  const run = new Run(options);

  try {
    return verificationOf(run, await verdictOf(files, run));
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return rejection(run, error.during(run.check));
  }
}

async function verdictOf(files: BundleFiles, run: Run): Promise<Verdict> {
  if (files.has(MANIFEST)) {
    await checkManifest(files, run);
    // Chio now starts again from the passport at the top, which need not be the manifest's.
    run.beginLast('second-run');
  }

  const { profile, report } = await checkTransaction(ordinaryLayout(files), run);
  if (report && run.gaps.size === 0) return { verdict: 'verified', profile, report };

  return { verdict: 'incomplete', profile, report, gaps: [...run.gaps.keys()] };
}

export function rejection(run: Run, refusal: Refusal): Verification {
  return verificationOf(run, { verdict: 'rejected', profile: run.profile, refusal });
}

function verificationOf(run: Run, verdict: Verdict): Verification {
  const checks = run.results(verdict.verdict === 'rejected' ? verdict.refusal.check : null);
  return { verdict, checks, negativeCases: run.negativeCases, swarm: run.swarm };
}

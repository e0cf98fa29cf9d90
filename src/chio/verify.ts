/**
 * The verifier. Start an audit at `Run.verdict`: it lists the checks in Chio's order, and each
 * check's own file lists its rules in order at the top.
 */

import type { Profile } from './canonical.ts';
import type { Check } from './checks.ts';
import { SignatureQueue } from './crypto/signatureQueue.ts';
import { normalise } from './crypto/wire.ts';
import { loadSwarm } from './envelope/artifacts.ts';
import { checkClaims } from './envelope/claims.ts';
import { checkEvidence } from './envelope/evidence.ts';
import { gapsIn } from './envelope/gaps.ts';
import { type BundleFiles, Layout } from './envelope/layout.ts';
import { checkPassport, readPassport } from './envelope/passport.ts';
import type { Swarm } from './records/swarm.ts';
import { Refused } from './refusal.ts';
import { checkBudget } from './swarm/budget.ts';
import { indexBy, type SwarmContext } from './swarm/context.ts';
import { checkContinuations } from './swarm/continuations.ts';
import { checkJoins } from './swarm/joins.ts';
import { checkDelegationEvidence, checkWitnessKeys } from './swarm/presence.ts';
import { reportOn } from './swarm/report.ts';
import { checkRevocation } from './swarm/revocation.ts';
import { checkRoutes } from './swarm/routes.ts';
import { checkTaskGraph } from './swarm/taskGraph.ts';
import { checkTerminalReceipts } from './swarm/terminal.ts';
import { checkWitnessChains } from './swarm/witnessChains.ts';
import type { Verdict } from './verdict.ts';

/** The reviewer's keys. None is ever taken from a bundle. */
export interface Trust {
  /** Any of these may sign any swarm artifact. */
  witnessKeys: readonly string[];
  /** Any of these may sign the passport. */
  rootKeys: readonly string[];
}

export interface Progress {
  check: Check;
  done: number;
  total: number;
}

export interface VerifyOptions extends Trust {
  nowMs: number;
  onProgress?: (progress: Progress) => void;
}

export interface Verification {
  verdict: Verdict;
  /** The records that were checked, or null if the run ended before all were loaded. */
  swarm: Swarm | null;
}

const SWARM_CHECKS: [Check, (context: SwarmContext) => void][] = [
  ['witness-keys', checkWitnessKeys],
  ['task-graph', checkTaskGraph],
  ['delegation', checkDelegationEvidence],
  ['routes', checkRoutes],
  ['joins', checkJoins],
  ['budget', checkBudget],
  ['revocation', checkRevocation],
  ['terminal', checkTerminalReceipts],
  ['continuations', checkContinuations],
  ['witness-chains', checkWitnessChains],
];

/** Returns a verdict for any input. It reads only its arguments: no clock, no network and no settings. */
export async function verifyBundle(
  files: BundleFiles,
  options: VerifyOptions,
): Promise<Verification> {
  const run = new Run(options);

  try {
    return { verdict: await run.verdict(files), swarm: run.swarm };
  } catch (error) {
    if (!(error instanceof Refused)) throw error;

    const refusal = error.during(run.check);
    return { verdict: { verdict: 'rejected', profile: run.profile, refusal }, swarm: run.swarm };
  }
}

class Run {
  check: Check = 'files';
  profile: Profile | null = null;
  swarm: Swarm | null = null;
  readonly #options: VerifyOptions;
  readonly #signatures = new SignatureQueue();

  constructor(options: VerifyOptions) {
    this.#options = options;
  }

  async verdict(files: BundleFiles): Promise<Verdict> {
    const now = BigInt(Math.floor(this.#options.nowMs));
    const rootKeys = new Set(this.#options.rootKeys.map(normalise));
    const witnessKeys = new Set(this.#options.witnessKeys.map(normalise));
    const layout = new Layout(files);

    this.#begin('passport');
    const passport = readPassport(layout.passport);
    const profile = await checkPassport(passport, rootKeys, now);
    this.profile = profile;

    this.#begin('evidence');
    const envelope = await checkEvidence(layout, passport);
    const gaps = gapsIn(envelope);
    if (gaps.has('no-swarm-claims')) {
      return { verdict: 'incomplete', profile, report: null, gaps: [...gaps] };
    }

    this.#begin('artifacts');
    const swarm = await loadSwarm(envelope, this.#progress);
    this.swarm = swarm;

    await this.#checkSwarm({
      ...swarm,
      now,
      profile,
      witnessKeys,
      gaps,
      tasks: indexBy(swarm.graph.record.nodes, (node) => node.taskId),
      signatures: this.#signatures,
      issuers: new Map(),
    });

    this.#begin('claims');
    const report = reportOn(swarm);
    checkClaims(envelope, report);

    if (gaps.size > 0) return { verdict: 'incomplete', profile, report, gaps: [...gaps] };
    return { verdict: 'verified', profile, report };
  }

  async #checkSwarm(context: SwarmContext): Promise<void> {
    for (const [check, applyRules] of SWARM_CHECKS) {
      this.#begin(check);
      try {
        applyRules(context);
      } finally {
        // Signatures were queued before any rule that threw, so a bad one is reported first.
        await this.#signatures.settle(this.#progress);
      }
    }
  }

  #begin(check: Check): void {
    this.check = check;
    this.#progress(0, 0);
  }

  readonly #progress = (done: number, total: number): void => {
    this.#options.onProgress?.({ check: this.check, done, total });
  };
}

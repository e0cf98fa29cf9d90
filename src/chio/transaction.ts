/** The checks of a passport and all that it binds, in Chio's order. */

import type { Profile } from './canonical.ts';
import type { Check } from './checks.ts';
import { SignatureQueue } from './crypto/signatureQueue.ts';
import { loadSwarm } from './envelope/artifacts.ts';
import { checkClaims } from './envelope/claims.ts';
import { checkEvidence, type Envelope } from './envelope/evidence.ts';
import { gapsIn } from './envelope/gaps.ts';
import type { Layout } from './envelope/layout.ts';
import { checkPassport, readPassport } from './envelope/passport.ts';
import type { ParityReport } from './records/runtime.ts';
import type { Run } from './run.ts';
import { checkParity, hasParityReport } from './runtime/parity.ts';
import { checkBudget } from './swarm/budget.ts';
import { indexBy, type SwarmContext } from './swarm/context.ts';
import { checkContinuations } from './swarm/continuations.ts';
import { checkJoins } from './swarm/joins.ts';
import { checkDelegationEvidence, checkWitnessKeys } from './swarm/presence.ts';
import { reportOn, type SwarmReport } from './swarm/report.ts';
import { checkRevocation } from './swarm/revocation.ts';
import { checkRoutes } from './swarm/routes.ts';
import { checkTaskGraph } from './swarm/taskGraph.ts';
import { checkTerminalReceipts } from './swarm/terminal.ts';
import { checkWitnessChains } from './swarm/witnessChains.ts';

export interface Transaction {
  envelope: Envelope;
  profile: Profile;
  /** Null if the policy requires no swarm claim, so that the swarm was not checked. */
  report: SwarmReport | null;
  parity?: ParityReport;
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

export async function checkTransaction(layout: Layout, run: Run): Promise<Transaction> {
  run.profile = null;
  run.swarm = null;

  run.begin('passport');
  const passport = readPassport(layout.passport);
  const profile = await checkPassport(passport, run.keys('root'), run.now);
  run.profile = profile;

  run.begin('evidence');
  const envelope = await checkEvidence(layout, passport);
  const gaps = gapsIn(envelope);
  for (const gap of gaps) run.leaveUnchecked(gap);
  if (gaps.has('no-swarm-claims')) return { envelope, profile, report: null };

  run.begin('artifacts');
  const swarm = await loadSwarm(envelope, run.progress);
  run.swarm = swarm;

  await checkSwarm(run, {
    ...swarm,
    now: run.now,
    profile,
    witnessKeys: run.keys('witness'),
    leaveUnchecked: (gap) => run.leaveUnchecked(gap),
    tasks: indexBy(swarm.graph.record.nodes, (node) => node.taskId),
    signatures: new SignatureQueue(),
    issuers: new Map(),
  });

  run.begin('claims');
  const report = reportOn(swarm);
  checkClaims(envelope, report);
  if (!hasParityReport(envelope)) return { envelope, profile, report };

  run.begin('runtime-parity');
  return { envelope, profile, report, parity: checkParity(envelope, profile) };
}

async function checkSwarm(run: Run, context: SwarmContext): Promise<void> {
  for (const [check, applyRules] of SWARM_CHECKS) {
    run.begin(check);
    try {
      applyRules(context);
    } finally {
      // Signatures were queued before any rule that threw, so a bad one is reported first.
      await context.signatures.settle(run.progress);
    }
  }
}

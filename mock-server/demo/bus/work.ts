import { workflowLog } from '../../graymatter/events/index.ts';
import type { GrayMatter } from '../../graymatter/index.ts';
import { MINUTE, type Scene, SECOND } from '../scene.ts';
import type { Agents } from './agents.ts';
import { CAMPAIGNS, campaignPlan, FEATURES, featurePlan, type Plan } from './plans.ts';
import { REPEAT_MS, Task } from './task.ts';

export const WORKFLOW_ID = 'catalog-sync';

/** Takes a plan from assignment to its end, handing its parts on. */
async function carryOut(scene: Scene, agents: Agents, plan: Plan, parent?: Task): Promise<void> {
  const { title, parts = [], evidence = [], proof, error } = plan;
  const to = agents[plan.by];
  const task = new Task({ title, to, from: parent?.to ?? to, parent });

  task.assign(scene);
  await scene.wait(2 * SECOND, 5 * SECOND);
  task.report(scene, 'task.started');

  await scene.together(
    parts.map((part, index) => async (branch) => {
      await branch.wait(2 * SECOND + index * 12 * SECOND);
      await carryOut(branch, agents, part, task);
    }),
  );

  await scene.wait(8 * SECOND, 16 * SECOND);
  if (!parent) task.report(scene, 'task.review');

  for (const [type, data] of evidence) {
    await scene.wait(3 * SECOND, 7 * SECOND);
    task.report(scene, type, data);
  }

  await scene.wait(SECOND, 3 * SECOND);
  if (error) task.report(scene, 'task.failed', { error, recovery: 'Run them again.' });
  else task.report(scene, 'task.completed', { proof });
}

export function buildFeatures(scene: Scene, agents: Agents): Promise<never> {
  const nextFeature = scene.rotation(FEATURES);

  return scene.repeat(15 * SECOND, (round) =>
    carryOut(scene, agents, featurePlan(nextFeature(), 413 + round)),
  );
}

export function runCampaigns(scene: Scene, agents: Agents): Promise<never> {
  const nextCampaign = scene.rotation(CAMPAIGNS);

  return scene.repeat(2 * MINUTE, () =>
    carryOut(scene, agents, campaignPlan(nextCampaign(), scene.between(4, 38))),
  );
}

export function reviewOnBuildHost(scene: Scene, { codex, buildHost }: Agents): Promise<never> {
  const nextFeature = scene.rotation(FEATURES);

  return scene.repeat(3 * MINUTE, () =>
    codex.command(scene, buildHost, 'pr.review', `Review the ${nextFeature().area} branch`),
  );
}

/** A workflow runs inside the server, so it is the server that publishes its log. */
export function syncCatalog(scene: Scene, bus: GrayMatter): Promise<never> {
  return scene.repeat(90 * SECOND, async () => {
    const changed = scene.between(12, 240);
    const steps = [
      { module: 'fetch-feed', details: `Read ${4_000 + changed} products from the supplier feed` },
      { module: 'compare', details: `Found ${changed} changed prices` },
      { module: 'publish', details: `Updated ${changed} product pages` },
    ];

    for (const step of steps) {
      await scene.wait(4 * SECOND, 9 * SECOND);
      const line = bus.publish(
        workflowLog(WORKFLOW_ID, { ...step, status: 'SUCCESS', at: scene.now() }),
      );
      bus.publish(line, `/topic/workflow/${WORKFLOW_ID}`);
    }
  });
}

/** Ledger is stuck until an operator reads why and sends it the command that it names. */
export function reconcilePayouts(scene: Scene, { ledger }: Agents): Promise<never> {
  return scene.repeat(10 * MINUTE, async () => {
    const task = new Task({ title: 'Reconcile last week’s payouts', from: ledger, to: ledger });

    task.assign(scene, { acceptanceCriteria: ['Every payout matches a settled order'] });
    await scene.wait(4 * SECOND);
    task.report(scene, 'task.started');
    await scene.wait(25 * SECOND);

    ledger.status = 'blocked';
    task.report(scene, 'task.blocked', {
      code: 'PROVIDER_UNAUTHORIZED',
      reason:
        'The payment provider answers 401. Its API key was rotated overnight, and this instance ' +
        'still holds the old one. Send it the command credentials.reload.',
    });

    const isRemedy = (action: string): boolean => action === 'credentials.reload';
    ledger.obeyed.clear();
    while (!(await scene.hear(REPEAT_MS, ledger.obeyed, isRemedy))) task.repeat();

    ledger.status = 'online';
    task.report(scene, 'task.started');
    await scene.wait(10 * SECOND);
    task.report(scene, 'task.completed', { proof: 'https://books.acme.example/payouts/latest' });
  });
}

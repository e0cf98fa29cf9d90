import { event } from '../../graymatter/events/index.ts';
import { MINUTE, type Scene, SECOND } from '../scene.ts';
import type { Agents } from './agents.ts';
import { BRIDGE_INSTANCE } from './bridgeAgent.ts';
import { CAMPAIGNS, campaignPlan, FEATURES, featurePlan, type Plan } from './plans.ts';
import { Task } from './task.ts';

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

export function reviewOnBuildHost(scene: Scene, { codex }: Agents): Promise<never> {
  const nextFeature = scene.rotation(FEATURES);

  return scene.repeat(3 * MINUTE, () => {
    codex.client.publish(
      event('command.requested', codex.party, {
        target: { instanceId: BRIDGE_INSTANCE },
        action: 'pr.review',
        data: { title: `Review the ${nextFeature().area} branch` },
      }),
    );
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

    task.report(scene, 'task.blocked', {
      code: 'PROVIDER_UNAUTHORIZED',
      reason:
        'The payment provider answers 401. Its API key was rotated overnight, and this instance ' +
        'still holds the old one. Send it the command credentials.reload.',
    });

    const isRemedy = (action: string): boolean => action === 'credentials.reload';
    ledger.obeyed.clear();
    await scene.hear(24 * 60 * MINUTE, ledger.obeyed, isRemedy);

    task.report(scene, 'task.started');
    await scene.wait(10 * SECOND);
    task.report(scene, 'task.completed', { proof: 'https://books.acme.example/payouts/latest' });
  });
}

import {
  agent,
  deployRequest,
  event,
  followUp,
  protectedCommand,
  type SwarmEvent,
} from '../../graymatter/events/index.ts';
import type { GrayMatter } from '../../graymatter/index.ts';
import { MINUTE, type Scene, SECOND } from '../scene.ts';
import type { Agents } from './agents.ts';
import { isApproved } from './approval.ts';
import { commitOf } from './deploys.ts';
import type { ReceivedEvent } from './swarmAgent.ts';
import { Task } from './task.ts';

export function mergePastFailedCheck(scene: Scene, { codex, valklaw }: Agents): Promise<never> {
  return scene.repeat(8 * MINUTE, async (round) => {
    const number = 381 + round;
    const task = new Task({ title: `Merge pull request ${number}`, from: valklaw, to: codex });
    const data = {
      reason: 'Only the screenshot check fails, and this change updates those screenshots.',
      command: `gh pr merge ${number} --squash --admin`,
    };
    const workspace = { repo: 'acme/storefront', branch: 'refresh-product-cards' };
    const request = (): SwarmEvent =>
      protectedCommand({ ...task.opening(scene, data), workspace, ttlMs: 10 * MINUTE });

    if (!(await isApproved(scene, task, request))) return;

    const pullRequest = `https://git.acme.example/acme/storefront/pull/${number}`;
    await scene.wait(2 * SECOND);
    task.report(scene, 'git.merged', { pullRequest });
    task.report(scene, 'command.completed', { proof: pullRequest });
  });
}

/** Valklaw may never deploy to production. If nobody says no, the policy service does. */
export async function requestForbiddenDeploy(
  scene: Scene,
  bus: GrayMatter,
  agents: Agents,
): Promise<void> {
  const title = 'Hotfix the basket total in production';
  const task = new Task({ title, from: agents.valklaw, to: agents.valklaw });
  const data = { commit: commitOf(title), reason: 'A one-line fix that need not wait for QA.' };
  const fields = { ...task.opening(scene, data), environment: 'production', ttlMs: 90 * SECOND };

  const request = task.say(task.from, deployRequest(fields));
  const isDenial = ({ correlationId, type }: ReceivedEvent): boolean =>
    correlationId === task.id && type.endsWith('.denied');
  if (await scene.hear(fields.ttlMs, task.to.verdicts, isDenial)) return;

  const source = agent('swarm-policy', { agentType: 'service' });
  const refusal = { at: scene.now(), data: { reason: 'Valklaw deploys to QA only.' } };
  bus.publish(event('audit.policy-violation', source, { ...refusal, correlationId: task.id }));
  bus.publish(followUp(request, 'deploy.denied', { ...refusal, source }));
}

/** A workflow on the server wants to command the build host. */
export async function workflowApproval(
  scene: Scene,
  bus: GrayMatter,
  agents: Agents,
): Promise<void> {
  const { id } = bus.approvals.open({
    targetInstanceId: agents.buildHost.party.instanceId,
    instruction: 'Roll the new search index out to the production cluster',
  });

  await scene.hear(4 * MINUTE, bus.approvals.resolutions, (resolution) => resolution.id === id);
  bus.approvals.cancel(id);
}

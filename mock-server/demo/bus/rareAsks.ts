import { ask } from '../../../sdk/ask.ts';
import { runOnce } from '../../../sdk/run.ts';
import {
  agent,
  deployRequest,
  event,
  protectedCommand,
  type SwarmEvent,
} from '../../graymatter/events/index.ts';
import { MINUTE, type Scene, SECOND } from '../scene.ts';
import type { Agents } from './agents.ts';
import { answerTo, isApproved } from './approval.ts';
import { commitOf } from './deploys.ts';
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

/** Valklaw may never deploy to production. If nobody says no, the policy service reports it. */
export async function requestForbiddenDeploy(scene: Scene, agents: Agents): Promise<void> {
  const title = 'Hotfix the basket total in production';
  const task = new Task({ title, from: agents.valklaw, to: agents.valklaw });
  const data = { commit: commitOf(title), reason: 'A one-line fix that need not wait for QA.' };
  const fields = { ...task.opening(scene, data), environment: 'production', ttlMs: 90 * SECOND };

  const request = deployRequest(fields);
  if (await answerTo(scene, task, request)) return;

  const source = agent('swarm-policy', { agentType: 'service' });
  const refusal = { at: scene.now(), data: { reason: 'Valklaw deploys to QA only.' } };

  task.from.client.publish(
    event('audit.policy-violation', source, { ...refusal, correlationId: task.id }),
  );
}

/** Asks over HTTP, as `swarmdeck ask` does. */
export async function askToRollOutIndex(scene: Scene, { sentinel }: Agents): Promise<void> {
  const { api, signal } = sentinel.client;

  const request = {
    title: 'Roll the new search index out to staging',
    command: './scripts/reindex.sh --env staging --swap',
    environment: 'staging',
    reason: 'It answers the 500 most common searches in half the time.',
    facts: { agent: sentinel.party.agentId, repository: 'acme/storefront', branch: 'main' },
    ttlMs: 4 * MINUTE,
  };

  const answer = await ask(api, request, { signal });
  if (answer.state === 'approved') await runOnce(api, answer, () => scene.wait(5 * SECOND));
}

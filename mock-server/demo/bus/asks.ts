import { createHash } from 'node:crypto';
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
import type { Cast } from './cast.ts';
import type { Heard } from './swarm-agent.ts';
import { REPEAT_MS, Task } from './task.ts';

function commitOf(name: string): string {
  return createHash('sha1').update(name).digest('hex');
}

/** Anyone's no stops it. A yes must be a person's, and for production must say that it is for that. */
function settles(request: SwarmEvent, verdict: Heard): boolean {
  if (verdict.correlationId !== request.correlationId) return false;
  if (verdict.type.endsWith('.denied')) return true;

  const isProduction = request.workspace?.environment === 'production';
  const hasAuthority = !isProduction || verdict.security?.productionAllowed === true;
  return verdict.source.agentType === 'human' && hasAuthority;
}

async function verdictOn(
  scene: Scene,
  task: Task,
  request: SwarmEvent,
): Promise<Heard | undefined> {
  const deadline = Date.parse(request.timestamp) + (request.ttlMs ?? 0);
  const verdict = task.to.verdicts.waitFor((heard) => settles(request, heard));

  while (scene.now() < deadline) {
    const heard = await scene.within(Math.min(REPEAT_MS, deadline - scene.now()), verdict);
    if (heard) return heard;
    task.repeat();
  }

  return undefined;
}

/** A request that expires is made again in the same thread, so that cards do not pile up. */
async function isApproved(
  scene: Scene,
  task: Task,
  makeRequest: () => SwarmEvent | Promise<SwarmEvent>,
): Promise<boolean> {
  let verdict: Heard | undefined;

  while (!verdict) {
    verdict = await verdictOn(scene, task, task.say(task.from, await makeRequest()));
    if (!verdict) await scene.wait(30 * SECOND);
  }

  const approved = verdict.type.endsWith('.approved');
  const answering = { parentEventId: verdict.eventId };
  await scene.wait(SECOND / 2);

  if (approved) task.report(scene, 'command.ack', {}, answering);
  else task.report(scene, 'audit.notice', { message: `Stood down: ${task.title}` }, answering);
  return approved;
}

async function deploy(scene: Scene, task: Task, environment: string, host: string): Promise<void> {
  await scene.wait(SECOND);
  task.report(scene, `deploy.${environment}-started`, { target: host });
  await scene.wait(4 * SECOND, 6 * SECOND);

  const proof = `https://deploys.acme.example/${environment}/${task.id}`;
  task.report(scene, `deploy.${environment}-completed`, { target: host, proof });
}

export function deployToQa(scene: Scene, { codex, valklaw }: Cast): Promise<never> {
  const target = 'loki.valkyrlabs.com';
  let build = 1_286;

  return scene.repeat(90 * SECOND, async () => {
    build += 1;
    const task = new Task({ title: `Deploy build ${build} to QA`, from: codex, to: valklaw });
    const data = {
      target,
      commit: commitOf(task.title),
      reason: 'Guest checkout is ready for a test against the payment sandbox.',
      command: `./scripts/deploy.sh --env loki --build ${build}`,
      acceptanceCriteria: ['A guest can pay with a test card', 'The smoke suite passes'],
    };
    const workspace = { repo: 'acme/storefront', branch: 'main', environment: 'loki' };
    const request = (): SwarmEvent =>
      deployRequest({ ...task.opening(scene, data), workspace, ttlMs: 12 * MINUTE });

    if (await isApproved(scene, task, request)) await deploy(scene, task, 'loki', target);
  });
}

async function prepareRelease(scene: Scene, cast: Cast, version: string): Promise<Task> {
  const { codex, sentinel } = cast;
  const release = new Task({ title: `Release ${version}`, from: codex, to: codex });
  const scan = new Task({ title: 'Scan the release', from: codex, to: sentinel, parent: release });

  for (const task of [release, scan]) {
    task.assign(scene);
    await scene.wait(2 * SECOND);
    task.report(scene, 'task.started');
  }

  await scene.wait(14 * SECOND);
  const proof = `https://ci.acme.example/scans/${version}`;
  scan.report(scene, 'audit.proof', {
    message: 'No known vulnerabilities in 1,204 packages',
    proof,
  });
  scan.report(scene, 'task.completed', { proof });
  await scene.wait(2 * SECOND);
  return release;
}

export function releaseToProduction(scene: Scene, cast: Cast): Promise<never> {
  const target = 'shop.acme.example';
  let patch = -1;

  return scene.repeat(3 * MINUTE, async () => {
    patch += 1;
    const version = `4.14.${patch}`;
    const release = await prepareRelease(scene, cast, version);

    const title = `Deploy storefront ${version} to production`;
    const task = new Task({ title, from: cast.codex, to: cast.shipper, parent: release });
    const commit = commitOf(title);
    const data = {
      target,
      commit,
      reason: `${version} has run on QA for two hours with no errors, and its scan is clean.`,
      command: `./scripts/deploy.sh --env production --ref ${commit.slice(0, 12)} --canary 10`,
      acceptanceCriteria: [
        'The error rate stays under 0.5 % during the canary',
        'Checkout answers within 800 ms at the 95th percentile',
      ],
    };
    const request = (): SwarmEvent =>
      deployRequest({
        ...task.opening(scene, data),
        environment: 'production',
        ttlMs: 20 * MINUTE,
      });

    if (await isApproved(scene, task, request)) {
      await deploy(scene, task, 'production', target);
      release.report(scene, 'task.completed', { proof: `https://${target}/version` });
    } else {
      release.report(scene, 'task.canceled', { reason: 'Its deploy was denied.' });
    }
  });
}

export function mergePastFailedCheck(scene: Scene, { codex, valklaw }: Cast): Promise<never> {
  let number = 380;

  return scene.repeat(8 * MINUTE, async () => {
    number += 1;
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
export async function overreach(scene: Scene, bus: GrayMatter, cast: Cast): Promise<void> {
  const title = 'Hotfix the basket total in production';
  const task = new Task({ title, from: cast.valklaw, to: cast.valklaw });
  const data = { commit: commitOf(title), reason: 'A one-line fix that need not wait for QA.' };
  const fields = { ...task.opening(scene, data), environment: 'production', ttlMs: 90 * SECOND };

  const request = task.say(task.from, deployRequest(fields));
  const denial = task.to.verdicts.waitFor(
    ({ correlationId, type }) => correlationId === task.id && type.endsWith('.denied'),
  );
  if (await scene.within(fields.ttlMs, denial)) return;

  const source = agent('swarm-policy', { agentType: 'service' });
  const refusal = { at: scene.now(), data: { reason: 'Valklaw deploys to QA only.' } };
  bus.publish(event('audit.policy-violation', source, { ...refusal, correlationId: task.id }));
  bus.publish(followUp(request, 'deploy.denied', { ...refusal, source }));
}

/** A workflow on the server wants to command the build host. */
export async function workflowApproval(scene: Scene, bus: GrayMatter, cast: Cast): Promise<void> {
  const { id } = bus.approvals.open({
    targetInstanceId: cast.buildHost.party.instanceId,
    instruction: 'Roll the new search index out to the production cluster',
  });

  const resolution = bus.approvals.resolutions.waitFor((resolved) => resolved.id === id);
  if (!(await scene.within(4 * MINUTE, resolution))) bus.approvals.cancel(id);
}

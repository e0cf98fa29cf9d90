import { createHash } from 'node:crypto';
import { type MintKeys, mintProof } from '../../../src/chio/mint/index.ts';
import { deployRequest, type SwarmEvent } from '../../graymatter/events/index.ts';
import { MINUTE, type Scene, SECOND } from '../scene.ts';
import type { Agents } from './agents.ts';
import { isApproved } from './approval.ts';
import { Task } from './task.ts';

export function commitOf(name: string): string {
  return createHash('sha1').update(name).digest('hex');
}

async function deploy(scene: Scene, task: Task, environment: string, host: string): Promise<void> {
  await scene.wait(SECOND);
  task.report(scene, `deploy.${environment}-started`, { target: host });
  await scene.wait(4 * SECOND, 6 * SECOND);

  const proof = `https://deploys.acme.example/${environment}/${task.id}`;
  task.report(scene, `deploy.${environment}-completed`, { target: host, proof });
}

export function deployToQa(scene: Scene, { codex, valklaw }: Agents): Promise<never> {
  const target = 'loki.valkyrlabs.com';

  return scene.repeat(90 * SECOND, async (round) => {
    const build = 1_287 + round;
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

async function prepareRelease(scene: Scene, agents: Agents, version: string): Promise<Task> {
  const { codex, sentinel } = agents;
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

export function releaseToProduction(scene: Scene, agents: Agents, keys: MintKeys): Promise<never> {
  const target = 'shop.acme.example';

  return scene.repeat(3 * MINUTE, async (patch) => {
    const version = `4.14.${patch}`;
    const release = await prepareRelease(scene, agents, version);

    const title = `Deploy storefront ${version} to production`;
    const task = new Task({ title, from: agents.codex, to: agents.shipper, parent: release });
    const commit = commitOf(title);
    const naming = { graphId: `release-${version}`, planner: 'did:chio:codex' };
    const { graphId, graphSha256, archive } = await mintProof({
      ...naming,
      keys,
      nowMs: scene.now(),
    });
    const data = {
      target,
      commit,
      reason: `${version} has run on QA for two hours with no errors, and its scan is clean.`,
      command: `./scripts/deploy.sh --env production --ref ${commit.slice(0, 12)} --canary 10`,
      acceptanceCriteria: [
        'The error rate stays under 0.5 % during the canary',
        'Checkout answers within 800 ms at the 95th percentile',
      ],
      proofBundle: { graphId, graphSha256, archiveBase64: Buffer.from(archive).toString('base64') },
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

import type { MintKeys } from '../../../src/chio/mint/index.ts';
import type { GrayMatter } from '../../graymatter/index.ts';
import { MINUTE, type Scene, SECOND } from '../scene.ts';
import { startAgents } from './agents.ts';
import { deployToQa, releaseToProduction } from './deploys.ts';
import { mergePastFailedCheck, requestForbiddenDeploy, workflowApproval } from './rareAsks.ts';
import { topologyOf } from './topology.ts';
import {
  buildFeatures,
  reconcilePayouts,
  reviewOnBuildHost,
  runCampaigns,
  syncCatalog,
} from './work.ts';

const HISTORY_MS = 8 * MINUTE;

/** Puts the swarm on the bus and sets it to work. Returns the way to take it off again. */
export async function playBus(
  rootScene: Scene,
  bus: GrayMatter,
  keys: MintKeys,
): Promise<() => Promise<unknown>> {
  const agents = await startAgents(rootScene, bus, HISTORY_MS);

  rootScene.play((scene) => buildFeatures(scene, agents), HISTORY_MS);
  rootScene.play((scene) => runCampaigns(scene, agents), HISTORY_MS - MINUTE);
  rootScene.play((scene) => syncCatalog(scene, bus), HISTORY_MS);
  rootScene.play((scene) => reconcilePayouts(scene, agents), HISTORY_MS);
  rootScene.play((scene) => reviewOnBuildHost(scene, agents));
  rootScene.play((scene) =>
    scene.repeat(30 * SECOND, () => bus.setGraph(topologyOf(agents, scene.now()))),
  );

  // QA asks first, so that the queue opens on a short card.
  rootScene.play((scene) => deployToQa(scene, agents), 100 * SECOND);
  rootScene.play((scene) => releaseToProduction(scene, agents, keys), 21 * SECOND);

  // The rarer asks come later, so that the queue opens short.
  rootScene.playAfter(2 * MINUTE, (scene) =>
    scene.repeat(6 * MINUTE, async () => {
      await workflowApproval(scene, bus, agents);
      await scene.wait(MINUTE);
      await requestForbiddenDeploy(scene, bus, agents);
    }),
  );
  rootScene.playAfter(9 * MINUTE, (scene) => mergePastFailedCheck(scene, agents));

  return () => Promise.all(Object.values(agents).map((agent) => agent.leave()));
}

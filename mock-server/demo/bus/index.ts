import type { MintKeys } from '../../../src/chio/mint/index.ts';
import type { GrayMatter } from '../../graymatter/index.ts';
import { MINUTE, type Scene, SECOND } from '../scene.ts';
import { gatherCast } from './cast.ts';
import { deployToQa, releaseToProduction } from './deploys.ts';
import { mergePastFailedCheck, overreach, workflowApproval } from './rareAsks.ts';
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
  stage: Scene,
  bus: GrayMatter,
  keys: MintKeys,
): Promise<() => Promise<unknown>> {
  const cast = await gatherCast(stage, bus, HISTORY_MS);

  stage.play((scene) => buildFeatures(scene, cast), HISTORY_MS);
  stage.play((scene) => runCampaigns(scene, cast), HISTORY_MS - MINUTE);
  stage.play((scene) => syncCatalog(scene, bus), HISTORY_MS);
  stage.play((scene) => reconcilePayouts(scene, cast), HISTORY_MS);
  stage.play((scene) => reviewOnBuildHost(scene, cast));
  stage.play((scene) =>
    scene.repeat(30 * SECOND, () => bus.setGraph(topologyOf(cast, scene.now()))),
  );

  // QA asks first, so that the queue opens on a short card.
  stage.play((scene) => deployToQa(scene, cast), 100 * SECOND);
  stage.play((scene) => releaseToProduction(scene, cast, keys), 21 * SECOND);

  // The rarer asks come later, so that the queue opens short.
  stage.play(async (scene) => {
    await scene.wait(2 * MINUTE);
    await scene.repeat(6 * MINUTE, async () => {
      await workflowApproval(scene, bus, cast);
      await scene.wait(MINUTE);
      await overreach(scene, bus, cast);
    });
  });

  stage.play(async (scene) => {
    await scene.wait(9 * MINUTE);
    await mergePastFailedCheck(scene, cast);
  });

  return () => Promise.all(Object.values(cast).map((agent) => agent.leave()));
}

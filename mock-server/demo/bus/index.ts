import type { MintKeys } from '../../../src/chio/mint/index.ts';
import { heartbeat } from '../../graymatter/events/index.ts';
import { type Clock, MINUTE, type Scene, SECOND } from '../scene.ts';
import { startAgents } from './agents.ts';
import { type BusAddress, BusClient } from './client.ts';
import { deployToQa, releaseToProduction } from './deploys.ts';
import { askToRollOutIndex, mergePastFailedCheck, requestForbiddenDeploy } from './rareAsks.ts';
import { buildFeatures, reconcilePayouts, reviewOnBuildHost, runCampaigns } from './work.ts';

const HISTORY_MS = 8 * MINUTE;

/** Puts the swarm on the bus and sets it to work, until it is closed. */
export async function playBus(
  address: BusAddress,
  { clock, rootScene, keys }: { clock: Clock; rootScene: Scene; keys: MintKeys },
): Promise<{ close(): Promise<void> }> {
  const client = await BusClient.open(address);
  const agents = await startAgents(rootScene, client);

  // QA asks first, so that the queue opens on a short card.
  rootScene.play((scene) => deployToQa(scene, agents));
  rootScene.play((scene) => releaseToProduction(scene, agents, keys), 21 * SECOND);

  rootScene.play((scene) => buildFeatures(scene, agents), HISTORY_MS);
  rootScene.play((scene) => runCampaigns(scene, agents), HISTORY_MS - MINUTE);
  rootScene.play((scene) => reconcilePayouts(scene, agents), HISTORY_MS);
  rootScene.play((scene) => reviewOnBuildHost(scene, agents));

  // The history bears past times, which would read as slow clocks until the next heartbeats.
  rootScene.playAfter(SECOND, () => {
    for (const { party } of Object.values(agents)) client.publish(heartbeat(party));
  });

  // The rarer asks come later, so that the queue opens short.
  rootScene.playAfter(2 * MINUTE, (scene) =>
    scene.repeat(6 * MINUTE, async () => {
      await requestForbiddenDeploy(scene, agents);
      await scene.wait(MINUTE);
      await askToRollOutIndex(scene, agents);
    }),
  );
  rootScene.playAfter(9 * MINUTE, (scene) => mergePastFailedCheck(scene, agents));

  return {
    close() {
      clock.stop();
      return client.close();
    },
  };
}

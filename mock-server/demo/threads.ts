import type { Swarm } from '../nostr/index.ts';
import { MINUTE, type Scene } from './scene.ts';

const REST_MS = 5 * MINUTE;

/** Keeps the Nostr swarm busy with problems that it can finish without a person. */
export async function poseProblems(scene: Scene, swarm: Swarm): Promise<never> {
  await scene.wait(REST_MS);

  return scene.repeat(REST_MS, () => {
    swarm.ask(`My queen, sum the primes between 1 and ${scene.between(2, 90) * 100}.`);
  });
}

import { checkReceipt } from '../../../sdk/index.ts';
import type { SwarmEvent } from '../../graymatter/events/index.ts';
import { type Scene, SECOND } from '../scene.ts';
import type { SignedAnswer } from './swarmAgent.ts';
import type { Task } from './task.ts';

/** Publishes a request, and gives its answer, or undefined if it expires. */
export function answerTo(
  scene: Scene,
  { to }: Task,
  request: SwarmEvent,
): Promise<SignedAnswer | undefined> {
  const { eventId, ttlMs = 0 } = to.client.publish(request);
  return scene.hear(ttlMs, to.answers, ({ parentEventId }) => parentEventId === eventId);
}

/** A request that expires is made again in the same thread, so that cards do not pile up. */
export async function isApproved(
  scene: Scene,
  task: Task,
  makeRequest: () => SwarmEvent,
): Promise<boolean> {
  for (; ; await scene.wait(30 * SECOND)) {
    // The receipt covers the request as it was sent, which has no undefined fields.
    const request: SwarmEvent = JSON.parse(JSON.stringify(makeRequest()));
    const answer = await answerTo(scene, task, request);
    if (answer === undefined) continue;

    const publicKeys = [task.to.client.api.server.publicKey];
    const { state } = await checkReceipt(answer.security.signature, { request, publicKeys });
    const answering = { parentEventId: answer.eventId };

    await scene.wait(SECOND / 2);

    if (state === 'approved') task.report(scene, 'command.ack', {}, answering);
    else task.report(scene, 'audit.notice', { message: `Stood down: ${task.title}` }, answering);

    return state === 'approved';
  }
}

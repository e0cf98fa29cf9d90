import type { SwarmEvent } from '../../graymatter/events/index.ts';
import { type Scene, SECOND } from '../scene.ts';
import type { ReceivedEvent } from './swarmAgent.ts';
import { REPEAT_MS, type Task } from './task.ts';

/** Anyone may deny. An approval must come from a person, and for production must say so. */
function settles(request: SwarmEvent, verdict: ReceivedEvent): boolean {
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
): Promise<ReceivedEvent | undefined> {
  const deadline = Date.parse(request.timestamp) + (request.ttlMs ?? 0);

  while (scene.now() < deadline) {
    const patienceMs = Math.min(REPEAT_MS, deadline - scene.now());
    const verdict = await scene.hear(patienceMs, task.to.verdicts, (heard) =>
      settles(request, heard),
    );
    if (verdict) return verdict;

    task.repeat();
  }

  return undefined;
}

/** A request that expires is made again in the same thread, so that cards do not pile up. */
export async function isApproved(
  scene: Scene,
  task: Task,
  makeRequest: () => SwarmEvent,
): Promise<boolean> {
  let verdict: ReceivedEvent | undefined;

  while (!verdict) {
    verdict = await verdictOn(scene, task, task.say(task.from, makeRequest()));
    if (!verdict) await scene.wait(30 * SECOND);
  }

  const approved = verdict.type.endsWith('.approved');
  const answering = { parentEventId: verdict.eventId };
  await scene.wait(SECOND / 2);

  if (approved) task.report(scene, 'command.ack', {}, answering);
  else task.report(scene, 'audit.notice', { message: `Stood down: ${task.title}` }, answering);
  return approved;
}

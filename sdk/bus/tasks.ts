import { randomUUID } from 'node:crypto';
import type { Fields } from '../../src/protocol/json.ts';
import type { Task } from '../types.ts';
import type { Publisher } from './publisher.ts';

export async function startTask(
  publisher: Publisher,
  title: string,
  parentCorrelationId?: string,
): Promise<Task> {
  const id = randomUUID();

  const report = (verb: string, data: Fields = {}): Promise<void> =>
    publisher.publish({
      type: `task.${verb}`,
      correlationId: id,
      payload: { action: verb, data: { title, ...data }, metadata: { parentCorrelationId } },
    });

  await report('started');

  return {
    id,
    subtask: (subtitle) => startTask(publisher, subtitle, id),
    progress: (message) => report('progress', { message }),
    block: (reason) => report('blocked', { reason }),
    complete: (proof) => report('completed', { proof }),
    fail: (reason) => report('failed', { reason }),
  };
}

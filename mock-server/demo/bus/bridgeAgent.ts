import { commandOf } from '../../../sdk/bus/command.ts';
import { followQueue } from '../../../sdk/bus/queue.ts';
import { bridged, reply, wrapped } from '../../graymatter/events/index.ts';
import { type Scene, SECOND } from '../scene.ts';
import type { BusClient } from './client.ts';
import { HEARTBEAT_MS } from './swarmAgent.ts';

export const BRIDGE_INSTANCE = 'codex-build-host';

const DETAILS = {
  agentId: BRIDGE_INSTANCE,
  runtime: 'codex',
  machineId: 'build-host',
  status: 'healthy',
  capacity: 1,
  capabilities: ['pr.review', 'build'],
  receiptOnly: false,
  version: 'valkyr-swarm/0.4.0',
};

/** Speaks the legacy envelope, as the real bridge does, and so never names a directory record. */
export async function startBridgeAgent(scene: Scene, client: BusClient): Promise<void> {
  const control = (action: string, data: Record<string, unknown>): void =>
    void client.publish(bridged(BRIDGE_INSTANCE, action, { data }));

  await client.call('v1/Agent', { name: BRIDGE_INSTANCE });
  control('register', { announcement: DETAILS });

  scene.play((life) =>
    life.repeat(HEARTBEAT_MS, () => control('heartbeat', { ...DETAILS, activeTasks: 0 })),
  );

  await followQueue(client.api, BRIDGE_INSTANCE, {
    signal: client.signal,
    onError: client.onError,
    onMessage(message) {
      const command = commandOf(message);
      if (command) scene.play((errand) => obey(errand, client, command));
    },
  });
}

async function obey(
  scene: Scene,
  client: BusClient,
  { id, action }: { id: string; action: string },
): Promise<void> {
  const answer = (status: string, fields?: Parameters<typeof reply>[3]): void =>
    void client.publish(wrapped(reply(BRIDGE_INSTANCE, id, status, fields), 'command'));

  if (!DETAILS.capabilities.includes(action)) {
    return answer('rejected', { reason: 'action_not_advertised_by_agent' });
  }

  answer('received');
  await scene.wait(SECOND / 2);
  answer('started');
  await scene.wait(SECOND, 2 * SECOND);
  answer('progress', { result: { sequence: 1, stream: 'stdout', text: `Running ${action}\n` } });
  await scene.wait(SECOND, 2 * SECOND);
  answer('completed', { result: { outcome: { status: 'SUCCEEDED', summary: 'Finished' } } });
}

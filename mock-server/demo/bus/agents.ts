import type { Scene } from '../scene.ts';
import { startBridgeAgent } from './bridgeAgent.ts';
import type { BusClient } from './client.ts';
import { SwarmAgent } from './swarmAgent.ts';

export type Role =
  'codex' | 'valklaw' | 'sentinel' | 'scribe' | 'shipper' | 'valor' | 'scout' | 'ledger';

export type Agents = Record<Role, SwarmAgent>;

/** It registers, and then its machine sleeps: it goes stale, and commands to it time out. */
const SILENT_INSTANCE = 'openclaw-lab';

export async function startAgents(scene: Scene, client: BusClient): Promise<Agents> {
  function agent(displayName: string, agentType: string, capabilities: string[]): SwarmAgent {
    const agentId = displayName.toLowerCase();
    const instanceId = `${agentId}-01`;

    return new SwarmAgent(client, { agentId, instanceId, agentType, displayName, capabilities });
  }

  const listed = {
    codex: agent('Codex', 'codex', ['plan', 'implement', 'pr.review']),
    valklaw: agent('Valklaw', 'openclaw', ['triage', 'bugfix', 'deploy.loki']),
    sentinel: agent('Sentinel', 'valkyrai-native', ['test.run', 'security.scan']),
    scribe: agent('Scribe', 'valkyrai-native', ['docs.write', 'memory.write']),
    shipper: agent('Shipper', 'openclaw', ['release.status', 'deploy.production']),
    valor: agent('Valor', 'openclaw', ['campaign.run', 'cms.publish', 'crm.update']),
    ledger: agent('Ledger', 'valkyrai-native', ['credentials.reload', 'payouts.reconcile']),
  };

  // The console names a new record after the instance, and the SDK looks for one by the agent's id.
  const scout = agent('Scout', 'openclaw', ['content.research']);
  scout.party.agentId = scout.party.instanceId;

  await Promise.all([
    ...Object.values(listed).map((each) => each.join(scene)),
    scout.joinWithoutRecord(scene),
    startBridgeAgent(scene, client),
    client.call('v1/Agent', { name: SILENT_INSTANCE }),
    client.call('v1/swarm-ops/register', {
      instanceId: SILENT_INSTANCE,
      metadata: { runtime: 'openclaw', machineId: 'lab', capabilities: ['content.research'] },
    }),
  ]);

  return { ...listed, scout };
}

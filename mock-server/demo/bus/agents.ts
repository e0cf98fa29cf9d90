import type { GrayMatter } from '../../graymatter/index.ts';
import { isoTime } from '../../support/json.ts';
import { MINUTE, type Scene } from '../scene.ts';
import { BridgeAgent } from './bridgeAgent.ts';
import { SwarmAgent } from './swarmAgent.ts';

export type Role =
  'codex' | 'valklaw' | 'sentinel' | 'scribe' | 'shipper' | 'valor' | 'scout' | 'ledger';

export type Agents = Record<Role, SwarmAgent> & { buildHost: BridgeAgent };

/** Registered, and then its machine went to sleep: it reads stale, and commands to it time out. */
export const SILENT_INSTANCE = 'openclaw-lab';

export async function startAgents(
  scene: Scene,
  bus: GrayMatter,
  historyMs: number,
): Promise<Agents> {
  const server = { url: bus.url, wsUrl: bus.wsUrl, token: bus.tokenFor() };

  function unlisted(displayName: string, agentType: string, capabilities: string[]): SwarmAgent {
    const agentId = displayName.toLowerCase();
    const instanceId = `${agentId}-01`;
    return new SwarmAgent(server, { agentId, instanceId, agentType, displayName, capabilities });
  }

  function listed(name: string, agentType: string, capabilities: string[]): SwarmAgent {
    const agent = unlisted(name, agentType, capabilities);
    agent.party.agentRecordId = bus.directory.add({ name, heartbeatEnabled: true }).id;
    return agent;
  }

  const agents: Agents = {
    codex: listed('Codex', 'codex', ['plan', 'implement', 'pr.review']),
    valklaw: listed('Valklaw', 'openclaw', ['triage', 'bugfix', 'deploy.loki']),
    sentinel: listed('Sentinel', 'valkyrai-native', ['test.run', 'security.scan']),
    scribe: listed('Scribe', 'valkyrai-native', ['docs.write', 'memory.write']),
    shipper: listed('Shipper', 'openclaw', ['release.status', 'deploy.production']),
    valor: listed('Valor', 'openclaw', ['campaign.run', 'cms.publish', 'crm.update']),
    ledger: listed('Ledger', 'valkyrai-native', ['credentials.reload', 'payouts.reconcile']),
    scout: unlisted('Scout', 'openclaw', ['content.research']),
    buildHost: new BridgeAgent(server, {
      instanceId: 'codex-build-host',
      capabilities: ['pr.review', 'build', 'production.deploy'],
    }),
  };

  bus.directory.add({ name: agents.buildHost.party.instanceId });
  bus.directory.add({ name: SILENT_INSTANCE });
  bus.register(SILENT_INSTANCE, {
    lastSeen: isoTime(scene.now() - 14 * MINUTE),
    metadata: { runtime: 'openclaw', machineId: 'lab', capabilities: ['content.research'] },
  });

  await scene.together(
    Object.values(agents).map(
      (agent) => (life) => agent.join(life, historyMs + life.between(0, MINUTE)),
    ),
  );
  return agents;
}

import type { Graph } from '../../graymatter/swarmOps.ts';
import { isoTime } from '../../support/json.ts';
import { type Agents, SILENT_INSTANCE } from './agents.ts';
import { WORKFLOW_ID } from './work.ts';

const SERVER = 'api-0';

/** Who gives work to whom, and what kind. */
const LINKS: [from: keyof Agents | typeof SERVER, to: keyof Agents, action: string][] = [
  [SERVER, 'codex', 'plan'],
  [SERVER, 'valor', 'campaign'],
  [SERVER, 'ledger', 'reconcile'],
  ['codex', 'valklaw', 'build'],
  ['codex', 'shipper', 'deploy'],
  ['codex', 'buildHost', 'review'],
  ['codex', 'scribe', 'document'],
  ['valklaw', 'sentinel', 'test'],
  ['valor', 'scout', 'research'],
  ['valor', 'scribe', 'write'],
];

export function topologyOf(agents: Agents, at: number): Graph {
  const idOf = (role: keyof Agents | typeof SERVER): string =>
    role === SERVER ? SERVER : agents[role].party.instanceId;

  const agentNodes = Object.values(agents).map(({ party, status }) => ({
    id: party.instanceId,
    type: 'agent',
    label: party.displayName ?? party.instanceId,
    status,
    lastSeen: isoTime(at),
  }));

  return {
    nodes: [
      { id: SERVER, type: 'server', label: SERVER, status: 'online' },
      { id: WORKFLOW_ID, type: 'workflow', label: 'Catalog sync', status: 'running' },
      ...agentNodes,
      { id: SILENT_INSTANCE, type: 'agent', label: SILENT_INSTANCE, status: 'stale' },
    ],
    edges: [
      ...LINKS.map(([from, to, action]) => ({ source: idOf(from), target: idOf(to), action })),
      { source: SERVER, target: WORKFLOW_ID, action: 'schedule' },
      { source: SERVER, target: SILENT_INSTANCE, action: 'research' },
    ],
  };
}

import type { Graph } from '../../graymatter/swarmOps.ts';
import { isoTime } from '../../support/json.ts';
import { type Cast, SILENT_INSTANCE } from './cast.ts';
import { WORKFLOW_ID } from './work.ts';

const SERVER = 'api-0';

/** Who gives work to whom, and what kind. */
const LINKS: [from: keyof Cast | typeof SERVER, to: keyof Cast, action: string][] = [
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

export function topologyOf(cast: Cast, at: number): Graph {
  const idOf = (role: keyof Cast | typeof SERVER): string =>
    role === SERVER ? SERVER : cast[role].party.instanceId;

  const agents = Object.values(cast).map(({ party, status }) => ({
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
      ...agents,
      { id: SILENT_INSTANCE, type: 'agent', label: SILENT_INSTANCE, status: 'stale' },
    ],
    edges: [
      ...LINKS.map(([from, to, action]) => ({ source: idOf(from), target: idOf(to), action })),
      { source: SERVER, target: WORKFLOW_ID, action: 'schedule' },
      { source: SERVER, target: SILENT_INSTANCE, action: 'research' },
    ],
  };
}

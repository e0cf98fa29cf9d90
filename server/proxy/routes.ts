import type { BusConfig } from '../../src/model/config.ts';

/** A backend route that the console uses. No other is forwarded. */
export interface Route {
  method: 'GET' | 'POST' | 'DELETE';
  path: string;
  /** A `read` passes in a read-only console. An `answer` is a write that settles a decision. */
  effect: 'read' | 'write' | 'answer';
}

const read = (path: string): Route => ({ method: 'GET', path, effect: 'read' });
const write = (path: string): Route => ({ method: 'POST', path, effect: 'write' });
const remove = (path: string): Route => ({ method: 'DELETE', path, effect: 'write' });
const answer = (path: string): Route => ({ method: 'POST', path, effect: 'answer' });

/** A POST that changes nothing. */
const query = (path: string): Route => ({ method: 'POST', path, effect: 'read' });

const GRAYMATTER_ROUTES: Route[] = [
  query('/v1/auth/login'),

  read('/v1/Agent'),
  read('/v1/swarm-ops/agents'),
  read('/v1/swarm-ops/commands/:id/status'),
  read('/v1/swarm-ops/graph'),
  read('/v1/swarm/agents/snapshot'),
  read('/v1/tenant-schemas/preflight/graymatter_status'),
  read('/v1/vaiworkflow/approvals/:id'),

  write('/v1/Agent'),
  write('/v1/swarm-ops/command'),

  answer('/v1/vaiworkflow/approvals/:id/approve'),
];

/** No published route lists or rejects approvals, so those two come from the settings. */
export function graymatterRoutes(bus: BusConfig): Route[] {
  const configured = [
    read(`/${bus.approvalListPath}`),
    answer(`/v1/vaiworkflow/approvals/:id/${bus.approvalRejectVerb}`),
  ];

  const isNew = ({ method, path }: Route): boolean =>
    !GRAYMATTER_ROUTES.some((route) => route.method === method && route.path === path);

  return [...GRAYMATTER_ROUTES, ...configured.filter(isNew)];
}

/**
 * Left out on purpose: the routes that ingest events, list files or stop the daemon, and the
 * inboxes, where a GET takes away what an agent is waiting for.
 */
export const SWARMD_ROUTES: Route[] = [
  read('/v1/attribution'),
  read('/v1/claims'),
  read('/v1/events'),
  read('/v1/events/:seq'),
  read('/v1/gates'),
  read('/v1/handoffs'),
  read('/v1/health'),
  read('/v1/incidents'),
  read('/v1/messages'),
  read('/v1/permissions'),
  read('/v1/processes'),
  read('/v1/projects'),
  read('/v1/prs'),
  read('/v1/questions'),
  read('/v1/resources'),
  read('/v1/runs'),
  read('/v1/sessions/:id/events'),
  read('/v1/spend'),
  read('/v1/state'),
  read('/v1/stats'),
  read('/v1/tasks'),

  write('/v1/claims/release'),
  write('/v1/claims/renew'),
  write('/v1/incidents/ack'),
  write('/v1/incidents/:seq/ack'),
  write('/v1/messages'),
  write('/v1/prs/merge'),
  write('/v1/runs'),
  write('/v1/runs/:id/send'),
  remove('/v1/processes/:pid'),
  remove('/v1/resources/:name'),
  remove('/v1/runs/:id'),

  answer('/v1/permissions/:id'),
  answer('/v1/questions/:id/answer'),
  answer('/v1/runs/:id/permissions/:requestId'),
];

/**
 * Writes the path afresh from the listed pattern, so the backend cannot read it as another route.
 * Undefined if a parameter is empty or could climb, as `..`, `..;` and `a/../b` do on some servers.
 */
export function fillPath(route: Route, params: Record<string, string>): string | undefined {
  const canClimb = (value: string): boolean =>
    value === '' || value.split(/[/\\;]/).some((part) => part === '.' || part === '..');

  if (Object.values(params).some(canClimb)) return undefined;

  return route.path.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name] ?? ''));
}

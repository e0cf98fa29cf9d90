import { type Database, nextSerial, timestamp } from '../database.ts';
import { notOk } from '../errors.ts';
import { record } from '../eventLog.ts';
import type { Process, Resource } from '../wire.ts';

const LEASE_MS = 60 * 60_000;

/** The pids are made up. Nothing here signals a real process. */
const FIRST_PID = 41_000;

export type ResourceFields = Pick<Resource, 'name' | 'owner'> &
  Partial<Pick<Resource, 'projectId' | 'sessionId' | 'kind' | 'pid' | 'port'>>;

export type ProcessFields = Pick<Process, 'projectId' | 'name' | 'owner' | 'cmd'> &
  Partial<Pick<Process, 'sessionId' | 'kind' | 'pid' | 'port' | 'cwd'>>;

function announce(db: Database, type: string, about: Resource | Process, payload: object): void {
  const { name, sessionId, projectId } = about;
  record(db, { type, projectId: projectId ?? undefined, sessionId, payload: { name, ...payload } });
}

function findResource(db: Database, name: string, projectId: string | null): Resource | undefined {
  return db.resources.find((held) => held.name === name && held.projectId === projectId);
}

function usualKind(pid: number | null, port: number | null): string {
  if (pid !== null) return 'process';
  return port === null ? 'custom' : 'port';
}

export function acquireResource(db: Database, fields: ResourceFields): Resource {
  const { name, owner, projectId = null, sessionId = null, pid = null, port = null } = fields;
  const { kind = usualKind(pid, port) } = fields;

  const held = findResource(db, name, projectId);
  if (held && held.owner !== owner) {
    const until = held.expiresAt ? `lease until ${held.expiresAt}` : `pid ${held.pid}`;
    const advice = 'Pick another name, coordinate with the holder, or wait for release/reap.';
    throw notOk(409, `Resource "${name}" is held by ${held.owner} (${until}). ${advice}`);
  }

  const resource: Resource = {
    name,
    kind,
    projectId,
    owner,
    sessionId,
    pid,
    port,
    acquiredAt: timestamp(db),
    expiresAt: pid === null ? timestamp(db, LEASE_MS) : null,
    released: false,
  };

  db.resources = [...db.resources.filter((other) => other !== held), resource];
  announce(db, 'resource.acquired', resource, { kind, owner, pid, port });
  return resource;
}

export function releaseResource(
  db: Database,
  name: string,
  request: { projectId: string | null; by: string | null; forced: boolean },
): void {
  const { projectId, by, forced } = request;
  const held = findResource(db, name, projectId);

  if (!held) throw notOk(404, 'not held');
  if (!forced && by === null) throw notOk(409, `held by ${held.owner}; pass owner or force`);
  if (!forced && by !== held.owner) throw notOk(409, `held by ${held.owner}, not ${by}`);

  db.resources = db.resources.filter((other) => other !== held);
  announce(db, 'resource.released', held, { owner: held.owner, by, forced });
}

/** Takes back the resources whose lease is over. */
export function reapResources(db: Database): void {
  for (const held of db.resources) {
    if (held.expiresAt === null || held.expiresAt > timestamp(db)) continue;

    db.resources = db.resources.filter((other) => other !== held);
    announce(db, 'resource.reaped', held, { owner: held.owner, pid: held.pid, port: held.port });
  }
}

export function startProcess(db: Database, fields: ProcessFields): Process {
  const { projectId, name, owner, cmd, sessionId = null, kind = 'proc', port = null } = fields;
  const { pid = FIRST_PID + nextSerial(db) } = fields;
  acquireResource(db, { name, owner, projectId, sessionId, pid, port });

  const [weekday, day, month, year, time] = new Date(db.now()).toUTCString().split(/,? /);
  const started: Process = {
    pid,
    startTime: `${weekday} ${month} ${day} ${time} ${year}`,
    projectId,
    sessionId,
    kind,
    name,
    port,
    cwd: fields.cwd ?? db.projects.get(projectId)?.project.root ?? '',
    cmd,
    owner,
    log: null,
    startedAt: timestamp(db),
    endedAt: null,
  };

  db.processes.push(started);
  announce(db, 'process.started', started, { pid, kind, port, cmd });
  return started;
}

/** Its resource is freed too, with no event of its own. */
export function stopProcess(db: Database, pid: number): void {
  const stopped = db.processes.find((candidate) => candidate.pid === pid);
  if (!stopped) throw notOk(404, 'not a registered process');

  db.processes = db.processes.filter((other) => other !== stopped);
  db.resources = db.resources.filter((held) => held.pid !== pid);

  const { kind, port } = stopped;
  announce(db, 'process.exited', stopped, { pid, kind, port, how: 'stopped' });
}

import { type Database, timestamp } from '../database.ts';
import { notOk } from '../errors.ts';
import { record } from '../eventLog.ts';
import type { WireClaim, Worktree } from '../wire.ts';
import { openIncident } from './incidents.ts';
import { hashOf } from './projects.ts';

const LEASE_MS = 45 * 60_000;

export interface ClaimFields {
  projectId: string;
  task: string;
  owner?: string;
  /** Changed files in its worktree. Releasing it is then refused without `force`. */
  dirty?: number;
}

export function findClaim(db: Database, projectId: string, task: string): WireClaim | undefined {
  return db.claims.find((claim) => claim.projectId === projectId && claim.task === task);
}

function worktreeOf(db: Database, claim: WireClaim): Worktree | undefined {
  return db.projects.get(claim.projectId)?.worktrees.find(({ path }) => path === claim.worktree);
}

function announce(db: Database, type: string, claim: WireClaim, payload: object): void {
  record(db, { type, projectId: claim.projectId, payload: { task: claim.task, ...payload } });
}

/** Newest first. A lease runs out with no event. */
export function listClaims(db: Database): WireClaim[] {
  return db.claims.toReversed().map((claim) => {
    const isOver = claim.state === 'held' && claim.expiresAt < timestamp(db);
    return isOver ? { ...claim, state: 'expired' } : claim;
  });
}

export function acquireClaim(db: Database, fields: ClaimFields): WireClaim {
  const { projectId, task, owner = 'cli', dirty = 0 } = fields;
  const row = db.projects.get(projectId);
  if (!row) throw notOk(409, 'unknown project');

  const earlier = findClaim(db, projectId, task);
  if (earlier?.state === 'held' && earlier.owner !== owner && earlier.expiresAt >= timestamp(db)) {
    const advice =
      'Pick another task or coordinate with the holder — claims fail closed on purpose.';
    throw notOk(409, `${task} is held by ${earlier.owner} until ${earlier.expiresAt}. ${advice}`);
  }
  if (earlier && worktreeOf(db, earlier)) {
    throw notOk(409, `${earlier.worktree} already exists; release ${task} first`);
  }

  const worktree = `/home/dev/.swarm/worktrees/${row.project.name}/${task.toLowerCase()}`;
  const branch = `task/${task}`;
  const claim: WireClaim = {
    projectId,
    task,
    owner,
    worktree,
    branch,
    acquiredAt: timestamp(db),
    expiresAt: timestamp(db, LEASE_MS),
    releasedAt: null,
    state: 'held',
  };

  db.claims = [...db.claims.filter((other) => other !== earlier), claim];
  const head = hashOf(task, 7);
  row.worktrees.push({ path: worktree, branch, head, main: false, dirty, ahead: -1 });

  const summary = `claim ${task} by ${owner}`;
  announce(db, 'claim.acquired', claim, { owner, worktree, branch, summary });
  return claim;
}

/** Like the real one, it also revives a claim that was released. */
export function renewClaim(db: Database, projectId: string, task: string): WireClaim {
  const claim = findClaim(db, projectId, task);
  if (!claim) throw notOk(404, `no claim on ${task}`);

  claim.state = 'held';
  claim.expiresAt = timestamp(db, LEASE_MS);
  announce(db, 'claim.renewed', claim, { expiresAt: claim.expiresAt, summary: `renew ${task}` });
  return claim;
}

function refuseToLoseWork({ path, dirty }: Worktree): void {
  if (dirty > 0) {
    const advice = 'Commit and push them, or re-run with --force to discard.';
    throw notOk(409, `${path} has uncommitted changes. ${advice}`, { refused: 'dirty' });
  }
}

export function releaseClaim(db: Database, projectId: string, task: string, force: boolean): void {
  const row = db.projects.get(projectId);
  const claim = findClaim(db, projectId, task);
  if (!row || !claim) throw notOk(409, `no claim on ${task}`);

  const worktree = worktreeOf(db, claim);
  if (worktree && !force) refuseToLoseWork(worktree);

  row.worktrees = row.worktrees.filter((other) => other !== worktree);
  claim.state = 'released';
  claim.releasedAt = timestamp(db);
  announce(db, 'claim.released', claim, { summary: `release ${task}` });
}

/** What the daemon's sweep does to a lapsed claim whose worktree still holds work. */
export function orphanClaim(db: Database, claim: WireClaim): void {
  const { projectId, task, owner, worktree } = claim;

  claim.state = 'orphaned';
  claim.expiresAt = timestamp(db);
  announce(db, 'claim.orphaned', claim, { worktree, summary: `orphaned ${task}` });

  openIncident(db, {
    projectId,
    rule: 'orphaned_claim',
    action: 'orphaned',
    command: `${task} → ${worktree}`,
    reason: `${owner}'s lease on ${task} ran out with unsaved work in its worktree. The work is still there.`,
  });
}

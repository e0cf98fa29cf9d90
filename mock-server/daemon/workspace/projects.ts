import { createHash } from 'node:crypto';
import { type Database, type ProjectRow, timestamp } from '../database.ts';

const DEFAULT_PROJECT = 'storefront';

export function hashOf(text: string, length: number): string {
  return createHash('sha1').update(text).digest('hex').slice(0, length);
}

/** The project of that name. Like the real daemon, it adds one that it has not seen before. */
export function ensureProject(db: Database, name = DEFAULT_PROJECT): ProjectRow {
  const root = `/home/dev/${name}`;
  const id = `p_${hashOf(root, 8)}`;

  const row = db.projects.get(id) ?? {
    project: {
      id,
      root,
      commonDir: `${root}/.git`,
      name,
      discovered: false,
      order: null,
      createdAt: timestamp(db),
    },
    worktrees: [
      { path: root, branch: 'main', head: hashOf(name, 7), main: true, dirty: 0, ahead: -1 },
    ],
    tasks: [],
    requiredGates: [],
    handoffs: [],
    pullRequests: [],
    pullRequestsCached: false,
  };

  db.projects.set(id, row);
  return row;
}

import type { ReactNode } from 'react';
import { isStanding, type Workspace, type Worktree } from '../../store/daemon/workspace.ts';
import { plural } from '../../ui/format.ts';
import { Part } from './layout/Part.tsx';
import { Row, Rows } from './layout/Rows.tsx';
import { Code, Details } from './layout/words.tsx';
import type { PartProps } from './scope.ts';

export function Worktrees({ workspace, scope }: PartProps): ReactNode {
  const worktrees = scope.projectIds.flatMap((projectId) =>
    worktreesOf(workspace, projectId).map((worktree) => ({ ...worktree, projectId })),
  );

  const claims = new Map(
    workspace.claims.filter(isStanding).map((claim) => [claim.worktree, claim]),
  );

  return (
    <Part name="worktrees" title="Worktrees">
      <Rows items={worktrees} empty="None is listed. The daemon looks for them every 15 seconds.">
        {(worktree) => {
          const { path, branch, head, main, projectId } = worktree;
          const claim = claims.get(path);
          const role = claim ? `claimed by ${claim.owner}` : 'unclaimed';

          return (
            <Row
              key={path}
              data-worktree={path}
              title={branch ?? `Detached at ${head}`}
              status={<span className="text-muted">{describeWork(worktree)}</span>}
            >
              <Details items={[scope.nameOf(projectId), main ? 'main checkout' : role]} />
              <p className="text-muted">
                <Code text={path} />
              </p>
            </Row>
          );
        }}
      </Rows>
    </Part>
  );
}

export function worktreesOf({ worktrees }: Workspace, projectId: string): Worktree[] {
  return Object.hasOwn(worktrees, projectId) ? (worktrees[projectId] ?? []) : [];
}

/** The daemon counts only tracked files, so a count of none does not mean that nothing is there. */
export function describeWork({ dirty, ahead }: Worktree): string {
  const changes = dirty === null ? 'changes unknown' : `${plural(dirty, 'tracked file')} changed`;
  return ahead ? `${changes}, ${plural(ahead, 'commit')} not pushed` : changes;
}

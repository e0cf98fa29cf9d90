import type { Project } from '../../store/daemon/runs.ts';
import type { Workspace } from '../../store/daemon/workspace.ts';

/** The projects that the page is showing. */
export interface Scope {
  /** Null for every project. */
  projectId: string | null;
  projectIds: string[];
  /** What belongs to no project belongs to the whole machine, and so to every scope. */
  includes(item: { projectId: string | null }): boolean;
  nameOf(projectId: string | null): string;
}

export function scopeOf(projects: Project[], projectId: string | null): Scope {
  const names = new Map(projects.map(({ id, name }) => [id, name]));

  return {
    projectId,
    projectIds: projectId === null ? [...names.keys()] : [projectId],
    includes: (item) =>
      projectId === null || item.projectId === null || item.projectId === projectId,
    nameOf: (id) => (id === null ? 'the whole machine' : names.get(id) || id),
  };
}

/** What each part of the page is given. */
export interface PartProps {
  workspace: Workspace;
  scope: Scope;
}

import type { Link } from '../../../model/link.ts';
import type { Session } from '../../../model/session.ts';
import { groupBy } from '../../../ui/groupBy.ts';
import { shownState } from '../states.tsx';

export interface SessionFilter {
  text: string;
  projectId: string;
  state: string;
}

export interface ProjectGroup {
  id: string;
  name: string;
  sessions: Session[];
}

/** One line of the list: a project's heading, or a session under it. */
export type Line = { key: string; group?: ProjectGroup };

export function matching(
  sessions: Session[],
  { text, projectId, state }: SessionFilter,
  link: Link | undefined,
): Session[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);

  function hasWords(session: Session): boolean {
    const { title, id, project, model, branch, agent, owner, machine } = session;
    const searched = [title, id, project, model, branch, agent, owner, machine]
      .join(' ')
      .toLowerCase();
    return words.every((word) => searched.includes(word));
  }

  return sessions.filter(
    (session) =>
      (projectId === '' || session.projectId === projectId) &&
      (state === '' || shownState(session, link) === state) &&
      (words.length === 0 || hasWords(session)),
  );
}

/** By name. Two projects may share one, so they are told apart by id. */
export function byProject(sessions: Session[]): ProjectGroup[] {
  return [...groupBy(sessions, ({ projectId }) => projectId)]
    .map(([id, own]) => ({ id, name: own[0]?.project ?? 'No project', sessions: own }))
    .sort((one, other) => one.name.localeCompare(other.name) || one.id.localeCompare(other.id));
}

/** Newest first, by start and not by last event, so that activity moves no row. */
export function linesOf(groups: ProjectGroup[]): Line[] {
  return groups.flatMap((group) => [
    { key: `project ${group.id}`, group },
    ...group.sessions
      .toSorted((one, other) => other.startedAt - one.startedAt)
      .map(({ key }) => ({ key })),
  ]);
}

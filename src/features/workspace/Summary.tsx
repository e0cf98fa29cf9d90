import type { ReactNode } from 'react';
import { useOpenIncidents } from '../../store/daemon/incidents.ts';
import { isStanding, usePullRequests } from '../../store/daemon/workspace.ts';
import { Figure, FigureRow } from '../../ui/Figure.tsx';
import { Options, Select } from '../../ui/fields.tsx';
import { formatCount, formatUsd } from '../../ui/format.ts';
import { changeQueryString, withQuery } from '../../ui/url.ts';
import { describeOpenCount } from './Incidents.tsx';
import type { PartName } from './layout/Part.tsx';
import type { PartProps } from './scope.ts';
import { spentIn } from './spend/figures.ts';

export function Summary({ workspace, scope }: PartProps): ReactNode {
  const { projects, claims, resources, processes, spend } = workspace;
  const pullRequests = usePullRequests().data;
  const incidents = useOpenIncidents(scope.projectId).data;
  const today = spentIn(spend, 'today', scope.projectId);
  const isListed = scope.projectId === null || projects.some(({ id }) => id === scope.projectId);
  const isShared = (name: string): boolean =>
    projects.filter((each) => each.name === name).length > 1;

  const countOf = (items: { projectId: string | null }[]): string =>
    formatCount(items.filter(scope.includes).length);

  const to = (show: PartName): string =>
    withQuery('/workspace', { project: scope.projectId, show });

  return (
    <div className="flex flex-wrap items-start justify-between gap-x-10 gap-y-3">
      <FigureRow>
        <Figure label="claims" to={to('claims')} value={countOf(claims.filter(isStanding))} />
        <Figure label="resources" to={to('resources')} value={countOf(resources)} />
        <Figure label="processes" to={to('processes')} value={countOf(processes)} />
        <Figure
          label="pull requests"
          to={to('pull-requests')}
          // An empty list may only mean that the daemon has yet to ask the forge.
          value={pullRequests?.length ? countOf(pullRequests) : null}
        />
        <Figure
          label="open incidents"
          to={to('incidents')}
          tone={incidents?.length ? 'attention' : undefined}
          value={describeOpenCount(incidents, { workspace, scope })}
        />
        <Figure
          label={today.partial && today.usd !== null ? 'spent today, at least' : 'spent today'}
          to={`${to('spend')}&period=today`}
          value={today.usd === null ? null : formatUsd(today.usd)}
        />
      </FigureRow>

      <Select
        label="Project"
        className="w-full sm:w-60"
        value={scope.projectId ?? ''}
        onChange={({ target }) => changeQueryString({ project: target.value, show: null })}
      >
        <option value="">All projects</option>
        <Options of={projects.map(({ id, name, root }) => [id, isShared(name) ? root : name])} />
        {!isListed && <option>{scope.projectId}</option>}
      </Select>
    </div>
  );
}

import { type ReactNode, useDeferredValue, useMemo } from 'react';
import { Link } from 'wouter';
import { isCurrent } from '../../../model/link.ts';
import { useLink, useLoaded, useRows } from '../../../store/rows.ts';
import { sessionSources } from '../../../store/sessionSources.ts';
import { plural } from '../../../ui/format.ts';
import { LongList } from '../../../ui/LongList.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Empty, Loading } from '../../../ui/states.tsx';
import { useQueryString } from '../../../ui/url.ts';
import { useWaits } from '../../related/index.ts';
import { DaemonOfflineNotice } from '../DaemonOfflineNotice.tsx';
import { HowToConnect } from '../HowToConnect.tsx';
import { describeCost } from '../usage.ts';
import { byProject, linesOf, matching, type ProjectGroup } from './lines.ts';
import { SessionFilters } from './SessionFilters.tsx';
import { ColumnHeadings, SessionRow } from './SessionRow.tsx';
import './sessions.css';

/** Each row follows its own session at once. This is the pace of grouping and sums. */
const REGROUP_MS = 500;

export function SessionList(): ReactNode {
  const sessions = useRows('sessions', { everyMs: REGROUP_MS });
  const link = useLink('swarmd');
  const waits = useWaits();
  const params = useDeferredValue(useQueryString());

  const lines = useMemo(() => {
    const filter = {
      text: params.get('q') ?? '',
      projectId: params.get('project') ?? '',
      state: params.get('state') ?? '',
    };

    return linesOf(byProject(matching(sessions, filter, link)));
  }, [sessions, params, link]);

  const projects = useMemo(() => byProject(sessions), [sessions]);

  return (
    <>
      <SessionFilters projects={projects} />
      <DaemonOfflineNotice consequence="the state of each of its sessions is unknown" />
      {lines.length > 0 && <ColumnHeadings />}

      <LongList label="Sessions" rows={lines} by="key" measured rowHeight={56} virtualFrom={0}>
        {({ key, group }) =>
          group ? (
            <ProjectHeading group={group} />
          ) : (
            <SessionRow sessionKey={key} request={waits.agents.get(key)?.[0]} />
          )
        }
      </LongList>

      {sessions.length === 0 && <NoSessions />}
      {sessions.length > 0 && lines.length === 0 && (
        <Empty>
          No session matches.{' '}
          <Link to="/sessions" className="link">
            Show all
          </Link>
        </Empty>
      )}
    </>
  );
}

function ProjectHeading({ group: { name, sessions } }: { group: ProjectGroup }): ReactNode {
  return (
    <Section
      className="pt-4"
      title={<bdi className="block truncate normal-case leading-normal">{name}</bdi>}
      detail={`${plural(sessions.length, 'session')} · ${describeCost(sessions)}`}
    />
  );
}

function NoSessions(): ReactNode {
  const link = useLink(sessionSources().at(-1) ?? 'swarmd');
  const loaded = useLoaded('sessions');

  if (loaded && isCurrent(link)) {
    return link?.source === 'swarmd' ? (
      <Empty>No sessions yet. One appears as soon as an agent starts in any project.</Empty>
    ) : (
      <HowToConnect />
    );
  }

  const trying = !link || link.state === 'connecting' || link.state === 'live';
  return trying && <Loading>Loading the sessions</Loading>;
}

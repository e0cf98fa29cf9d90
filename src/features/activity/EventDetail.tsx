import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Activity } from '../../model/activity.ts';
import { agentRoute } from '../../model/agent.ts';
import { parseJson, stringifyJson } from '../../protocol/json.ts';
import { useEvent } from '../../store/activityLookups.ts';
import { useLink } from '../../store/rows.ts';
import { useStoredEvent } from '../../store/storedActivity.ts';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Evidence } from '../../ui/Evidence.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { formatDateTime } from '../../ui/format.ts';
import { Section } from '../../ui/Section.tsx';
import { Status } from '../../ui/Status.tsx';
import { Empty, Loading, Problem } from '../../ui/states.tsx';
import { withQuery } from '../../ui/url.ts';
import { Revealed, Verbatim } from '../../ui/Verbatim.tsx';
import { useActorName } from './useActorName.ts';

export function EventDetail({ eventKey }: { eventKey: string }): ReactNode {
  const { data: event, error } = useEvent(eventKey);

  if (error) return <Problem>{error.message}</Problem>;
  if (event === undefined) return <Loading />;

  return event === null ? <NotHeld eventKey={eventKey} /> : <WholeEvent event={event} />;
}

function WholeEvent({ event }: { event: Activity }): ReactNode {
  const original = indented(event.original);

  return (
    <>
      <p className="wrap-anywhere whitespace-pre-wrap font-bold">
        {event.failed && (
          <Status signal="failed" className="mr-2">
            Failed
          </Status>
        )}
        <Revealed text={event.summary} />
      </p>

      <EventFacts event={event} />

      {event.evidence.length > 0 && (
        <Section title="Evidence">
          <ul>
            {[...new Set(event.evidence)].map((text) => (
              <li key={text}>
                <Evidence text={text} />
              </li>
            ))}
          </ul>
        </Section>
      )}

      <Section title="As it came" detail="secrets removed" aside={<CopyButton text={original} />}>
        <Verbatim text={original} />
      </Section>
    </>
  );
}

/** A link may come from a colleague, or be older than this browser's journal. */
function NotHeld({ eventKey }: { eventKey: string }): ReactNode {
  const { data: event, isEnabled: isOnServer, isLoading, error } = useStoredEvent(eventKey);

  if (error) return <Problem>{error.message}</Problem>;
  if (isLoading) return <Loading />;
  if (event) return <WholeEvent event={event} />;

  return (
    <Empty>
      {isOnServer
        ? 'Neither this browser nor the server’s log holds that event. It may be too old, erased, or on a topic that you may not read.'
        : 'This browser does not hold that event. It may be older than its history.'}
    </Empty>
  );
}

function EventFacts({ event }: { event: Activity }): ReactNode {
  const { actor, project, thread } = event;
  const name = useActorName(actor);
  const source = useLink(event.source)?.name ?? event.source;

  return (
    <Facts
      facts={[
        { label: 'Time', value: formatDateTime(event.at) },
        { label: 'Type', value: <Narrow by="type" value={event.type} />, mono: true },
        {
          label: 'From',
          value: actor.agentKey ? <Go to={agentRoute(actor.agentKey)} text={name} /> : name,
        },
        { label: 'Project', value: project && <Narrow by="project" value={project} /> },
        { label: 'Thread', value: thread && <Narrow by="thread" value={thread} />, mono: true },
        { label: 'Source', value: source },
        { label: 'Shape', value: event.shape },
        { label: 'Flags', value: event.flags.join(', ') || null },
        { label: 'Id', value: event.id, mono: true },
      ]}
    />
  );
}

function Narrow({ by, value }: { by: string; value: string }): ReactNode {
  return <Go to={withQuery('/activity', { [by]: value })} text={value} />;
}

function Go({ to, text }: { to: string; text: string }): ReactNode {
  return (
    <Link to={to} className="link">
      <Revealed text={text} />
    </Link>
  );
}

function indented(json: string): string {
  const parsed = parseJson(json);
  return parsed === undefined ? json : stringifyJson(parsed, 2);
}

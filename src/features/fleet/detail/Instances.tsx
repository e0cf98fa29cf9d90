import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type Agent, agentRoute, shownPresence } from '../../../model/agent.ts';
import { useLink, useRows } from '../../../store/rows.ts';
import { formatCount } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { Age } from '../../related/index.ts';
import { SORT_EVERY_MS } from '../roster/useRoster.ts';
import { PresenceStatus } from '../states.tsx';

const SHOWN_INSTANCES = 20;

/** Every running copy of one agent, if it has several. */
export function Instances({ of: agent }: { of: Agent }): ReactNode {
  const link = useLink(agent.source);

  const instances = useRows('agents', { everyMs: SORT_EVERY_MS }).filter(
    ({ source, family }) => source === agent.source && family === agent.family,
  );

  if (instances.length < 2) return null;

  const more = instances.length - SHOWN_INSTANCES;

  return (
    <Section title="Instances" level={3} detail={formatCount(instances.length)}>
      <ul>
        {instances.slice(0, SHOWN_INSTANCES).map((instance) => (
          <li
            key={instance.key}
            className="grid min-h-11 grid-cols-[1fr_auto_4rem] items-center gap-3 border-rule border-b sm:min-h-8"
          >
            {instance.key === agent.key ? (
              <span className="wrap-anywhere font-mono">{instance.id}</span>
            ) : (
              <Link
                to={agentRoute(instance.key) + location.search}
                className="link wrap-anywhere font-mono"
              >
                {instance.id}
              </Link>
            )}
            <PresenceStatus presence={shownPresence(instance, link)} />
            <span className="text-right text-muted">
              <Age of={instance.lastSeenAt} />
            </span>
          </li>
        ))}
      </ul>
      {more > 0 && <p className="pt-1 text-muted">and {formatCount(more)} more</p>}
    </Section>
  );
}

import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { MAX_INCIDENTS, useOpenIncidents } from '../../store/daemon/incidents.ts';
import { Fetched } from '../../ui/Fetched.tsx';
import { Section } from '../../ui/Section.tsx';
import { IncidentRow } from './IncidentRow.tsx';

const SHOWN = 5;

export default function OpenIncidents(): ReactNode {
  const incidents = useOpenIncidents();
  const count = incidents.data?.length;
  if (!count && !incidents.error) return null;

  const seeAll = (
    <Link to="/workspace?show=incidents" aria-label="See all incidents" className="link">
      See all
    </Link>
  );

  return (
    <Section
      title="Open incidents"
      detail={count === MAX_INCIDENTS ? `${count}+` : count}
      aside={seeAll}
    >
      <Fetched query={incidents} what="the incidents">
        {(open) => (
          <ul>
            {open.slice(0, SHOWN).map((incident) => (
              <IncidentRow key={incident.seq} incident={incident} />
            ))}
          </ul>
        )}
      </Fetched>
    </Section>
  );
}

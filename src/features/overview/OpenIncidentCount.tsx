import type { ReactNode } from 'react';
import { MAX_INCIDENTS, useOpenIncidents } from '../../store/daemon/incidents.ts';
import { Figure } from '../../ui/Figure.tsx';

export default function OpenIncidentCount(): ReactNode {
  const { data, isError } = useOpenIncidents();
  const count = isError ? undefined : data?.length;

  return (
    <Figure
      value={count === undefined ? null : `${count}${count === MAX_INCIDENTS ? '+' : ''}`}
      label="open incidents"
      tone={count ? 'attention' : undefined}
      to="/workspace?show=incidents"
    />
  );
}

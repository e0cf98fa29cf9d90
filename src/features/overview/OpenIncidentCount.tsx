import type { ReactNode } from 'react';
import { MAX_INCIDENTS, useOpenIncidentCount } from '../../store/daemon/figures.ts';
import { Figure } from '../../ui/Figure.tsx';

export function OpenIncidentCount(): ReactNode {
  const count = useOpenIncidentCount();

  return (
    <Figure
      value={count === null ? null : `${count}${count === MAX_INCIDENTS ? '+' : ''}`}
      label="open incidents"
      tone={count ? 'attention' : undefined}
      to="/workspace?show=incidents"
    />
  );
}

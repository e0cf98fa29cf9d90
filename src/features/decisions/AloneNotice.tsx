import type { ReactNode } from 'react';
import { isAloneOnBus } from '../../decisions/answering.ts';
import { useConfig } from '../../store/config.ts';
import { useViewMode } from '../../store/travel.ts';
import { Section } from '../../ui/Section.tsx';

/** Says that no server records what is decided here, and how to change that. */
export function AloneNotice(): ReactNode {
  const config = useConfig();
  const live = useViewMode() === 'live';
  const isStatic = config.server === undefined;

  if (!live || !(isAloneOnBus(config) || (isStatic && config.swarmd))) return null;

  return (
    <Section title="This page is alone">
      <p data-alone className="text-muted">
        {isStatic
          ? 'No server records or signs these decisions, so only this browser has their history. ' +
            'Serve the page with the swarmdeck command to share one record with everyone.'
          : 'The server does not listen to this bus, so answers to its requests are unsigned and ' +
            'only this browser has their history. To change that, leave “watch” on and give the ' +
            'server its own sign-in to the bus.'}
      </p>
    </Section>
  );
}

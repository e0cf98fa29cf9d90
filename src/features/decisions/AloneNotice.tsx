import type { ReactNode } from 'react';
import { useConfig } from '../../store/config.ts';
import { useViewMode } from '../../store/travel.ts';
import { Section } from '../../ui/Section.tsx';

/** Says that no server records the daemon's decisions. Where there is a bus, "May be missing" says so. */
export function AloneNotice(): ReactNode {
  const { server, swarmd, graymatter } = useConfig();
  const live = useViewMode() === 'live';

  if (!live || server || graymatter || !swarmd) return null;

  return (
    <Section title="No server keeps a record">
      <p className="text-muted">
        No server records or signs these decisions, so only this browser has their history. Serve
        the page with swarmdeck to change that.
      </p>
    </Section>
  );
}

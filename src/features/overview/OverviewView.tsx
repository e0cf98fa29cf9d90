import type { ReactNode } from 'react';
import { useLoaded, useRows } from '../../store/rows.ts';
import { Section } from '../../ui/Section.tsx';
import { Loading } from '../../ui/states.tsx';
import { RecentActivity } from '../activity/index.ts';
import { HowToConnect } from '../settings/index.ts';
import { Figures } from './Figures.tsx';
import { Throughput } from './Throughput.tsx';

const RECENT_EVENTS = 10;

export function OverviewView(): ReactNode {
  const links = useRows('links');
  const loaded = useLoaded('links');

  if (!loaded) return <Loading />;

  if (links.length === 0) {
    return (
      <Section title="Nothing is connected">
        <HowToConnect />
      </Section>
    );
  }

  return (
    <div className="flex flex-col gap-4">
      <div className="flex flex-wrap items-start justify-between gap-x-11 gap-y-2">
        <Figures links={links} />
        <Throughput />
      </div>

      <Section title="Activity">
        <RecentActivity limit={RECENT_EVENTS} />
      </Section>
    </div>
  );
}

import type { ReactNode } from 'react';
import { useLoaded, useRows } from '../../store/rows.ts';
import { Section } from '../../ui/Section.tsx';
import { Loading } from '../../ui/states.tsx';
import { useIsPhone, useMedia } from '../../ui/useMedia.ts';
import { RecentActivity } from '../activity/index.ts';
import { RecentlyDecided, WaitingRequests } from '../decisions/index.ts';
import { FleetSummary } from '../fleet/index.ts';
import { HowToConnect } from '../settings/index.ts';
import { Figures } from './Figures.tsx';
import { Throughput } from './Throughput.tsx';

const WAITING_SHOWN = { phone: 6, desktop: 10 };
const DECISIONS_SHOWN = 5;
const AGENTS_SHOWN = 9;
const EVENTS_SHOWN = 8;

export function OverviewView(): ReactNode {
  const links = useRows('links');
  const loaded = useLoaded('links');
  const isPhone = useIsPhone();
  const isTall = useMedia('(height >= 85rem)');

  if (!loaded) return <Loading />;

  if (links.length === 0) {
    return (
      <Section title="Nothing is connected">
        <HowToConnect />
      </Section>
    );
  }

  const summary = (
    <div className="col-span-full">
      <Figures links={links} />
    </div>
  );

  // On a phone, what needs a person comes before the figures.
  return (
    <div className="grid grid-cols-1 items-start gap-x-6 gap-y-5 xl:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
      {!isPhone && summary}

      <div className="flex min-w-0 flex-col gap-5">
        <Section title="Needs you">
          <WaitingRequests limit={isPhone ? WAITING_SHOWN.phone : WAITING_SHOWN.desktop} />
        </Section>
        {isPhone && summary}
        <Section title="Decided">
          <RecentlyDecided limit={DECISIONS_SHOWN} />
        </Section>
      </div>

      <div className="flex min-w-0 flex-col gap-5">
        <Section title="Fleet">
          <FleetSummary limit={isTall ? 2 * AGENTS_SHOWN : AGENTS_SHOWN} />
        </Section>
        <Section title="Activity">
          <Throughput heard={links.some((link) => link.state === 'live')} />
          <RecentActivity
            filter={{ withoutHeartbeats: true }}
            limit={isTall ? 2 * EVENTS_SHOWN : EVENTS_SHOWN}
          />
        </Section>
      </div>
    </div>
  );
}

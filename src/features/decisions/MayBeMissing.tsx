import type { ReactNode } from 'react';
import { useRows } from '../../store/rows.ts';
import { useViewMode } from '../../store/travel.ts';
import { Section } from '../../ui/Section.tsx';
import { Caution } from '../../ui/states.tsx';
import { OpenApproval } from './OpenApproval.tsx';
import { useBlindSpots } from './queue/useBlindSpots.ts';

/** Warns that requests may be missing. Keep it below the queue, or it would move the buttons. */
export function MayBeMissing(): ReactNode {
  const blindSpots = useBlindSpots();
  const live = useViewMode() === 'live';
  const openers = useRows('links').filter((link) => live && link.offers.includes('open-approval'));

  if (blindSpots.length === 0 && openers.length === 0) return null;

  return (
    <Section title={blindSpots.length > 0 ? 'May be missing' : 'Find an approval'}>
      <div className="flex flex-col gap-2">
        {blindSpots.map((sentence) => (
          <Caution key={sentence}>{sentence}</Caution>
        ))}
        {openers.map((link) => (
          <OpenApproval key={link.key} link={link} />
        ))}
      </div>
    </Section>
  );
}

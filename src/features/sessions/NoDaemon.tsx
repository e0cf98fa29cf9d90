import type { ReactNode } from 'react';
import { Section } from '../../ui/Section.tsx';
import { Empty } from '../../ui/states.tsx';

/** `shows` says what the view would have held. */
export function NoDaemon({ shows }: { shows: string }): ReactNode {
  return (
    <Section title="No Swarm daemon">
      <Empty>
        This view shows {shows}, and no daemon is connected. Start swarmdeck with no source to find
        the one on this machine, or name one:{' '}
        <code className="font-mono text-text">swarmdeck --swarmd http://127.0.0.1:7777</code>
      </Empty>
    </Section>
  );
}

import type { ReactNode } from 'react';
import { isLive, shownPresence } from '../../model/agent.ts';
import { blindSpotsOf, type Link } from '../../model/link.ts';
import { isUnderWay } from '../../model/task.ts';
import { hasDaemon } from '../../store/daemon/connection.ts';
import { useLoaded, useRows } from '../../store/rows.ts';
import { useTense } from '../../store/travel.ts';
import { Figure, FigureRow } from '../../ui/Figure.tsx';
import { formatCount } from '../../ui/format.ts';
import type { Tone } from '../../ui/tone.ts';
import { SpentToday } from './SpentToday.tsx';

const EACH_SECOND = { everyMs: 1000 };

export function Figures({ links }: { links: Link[] }): ReactNode {
  const decisions = useRows('decisions');
  const agents = useRows('agents', EACH_SECOND);
  const tasks = useRows('tasks', EACH_SECOND);

  const heard = new Map(
    links.filter((link) => link.state === 'live').map((link) => [link.id, link]),
  );
  const known = useLoaded('tasks') && heard.size > 0;

  const open = decisions.filter((decision) => decision.open).length;
  const live = agents.filter((agent) => isLive(shownPresence(agent, heard.get(agent.source))));
  const underWay = tasks.filter((task) => isUnderWay(task.status));
  const blocked = tasks.filter((task) => task.status === 'blocked');

  const standings = agents.flatMap((agent) => agent.directory?.state ?? []);
  const needAgent = standings.filter((state) => state === 'needs-agent').length;
  const directoryKnown = standings.some((state) => state !== 'unknown');

  // Spend is asked of its backend on demand, so it has no past.
  const showsSpend = useTense() === 'live' && hasDaemon();

  return (
    <FigureRow>
      <Count
        of={known || open > 0 ? open : null}
        atLeast={links.some((link) => blindSpotsOf(link).length > 0)}
        label="need you"
        tone="attention"
        to="/decisions"
      />
      <Count
        of={known ? live.length : null}
        label="agents live"
        tone="active"
        to="/fleet?presence=live"
      />
      {standings.length > 0 && (
        <Count
          of={directoryKnown ? needAgent : null}
          label="Needs Agent"
          tone="attention"
          to="/fleet?directory=needs-agent"
        />
      )}
      <Count
        of={known ? underWay.length : null}
        label="tasks under way"
        to="/tasks?status=under-way"
      />
      <Count of={known ? blocked.length : null} label="blocked" to="/tasks?status=blocked" />
      {showsSpend && <SpentToday />}
    </FigureRow>
  );
}

interface CountProps {
  /** Null when no source that could tell is being heard. */
  of: number | null;
  /** There may be more than the console can see. */
  atLeast?: boolean;
  label: string;
  /** Used only when the count is above zero. */
  tone?: Tone;
  to: string;
}

function Count({ of, atLeast, tone, ...figure }: CountProps): ReactNode {
  const value = of === null ? null : `${formatCount(of)}${atLeast ? '+' : ''}`;

  return <Figure {...figure} value={value} tone={of ? tone : undefined} />;
}

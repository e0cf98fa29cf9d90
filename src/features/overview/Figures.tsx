import type { ReactNode } from 'react';
import { hasAlarm } from '../../model/decision.ts';
import { blindSpotsOf, type Link } from '../../model/link.ts';
import { isUnderWay } from '../../model/task.ts';
import { hasDaemon } from '../../store/config.ts';
import { useLoaded, useRows } from '../../store/rows.ts';
import { useViewMode } from '../../store/travel.ts';
import { Figure, FigureRow } from '../../ui/Figure.tsx';
import { formatCount } from '../../ui/format.ts';
import type { Tone } from '../../ui/tone.ts';
import { type Counted, countLive, countNeedingRecords } from './fleetCounts.ts';
import { OpenIncidentCount } from './OpenIncidentCount.tsx';
import { SpentToday } from './SpentToday.tsx';

const EACH_SECOND = { everyMs: 1000 };

export function Figures({ links }: { links: Link[] }): ReactNode {
  const decisions = useRows('decisions');
  const agents = useRows('agents', EACH_SECOND);
  const tasks = useRows('tasks', EACH_SECOND);

  const loaded = [useLoaded('decisions'), useLoaded('agents'), useLoaded('tasks')].every(Boolean);
  const known = loaded && links.some((link) => link.state === 'live');

  const open = decisions.filter((decision) => decision.open).length;
  const alarms = decisions.filter(hasAlarm).length;
  const live = known ? countLive(agents, links) : { of: null };
  const needingRecords = countNeedingRecords(agents);
  const underWay = tasks.filter((task) => isUnderWay(task.status));
  const blocked = tasks.filter((task) => task.status === 'blocked');

  // Spend and incidents are fetched on demand, so time travel cannot show them.
  const showsDaemon = useViewMode() === 'live' && hasDaemon();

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
        of={known || alarms > 0 ? alarms : null}
        label={alarms === 1 ? 'alarm' : 'alarms'}
        tone="bad"
        to="/decisions"
      />
      {showsDaemon && <OpenIncidentCount />}
      <Count {...live} label="agents live" tone="active" to="/fleet?presence=live" />
      {needingRecords && (
        <Count
          {...needingRecords}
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
      {showsDaemon && <SpentToday />}
    </FigureRow>
  );
}

interface CountProps extends Counted {
  label: string;
  /** Used only when the count is above zero. */
  tone?: Tone;
  to: string;
}

function Count({ of, atLeast, tone, ...figure }: CountProps): ReactNode {
  const value = of === null ? null : `${formatCount(of)}${atLeast ? '+' : ''}`;

  return <Figure {...figure} value={value} tone={of ? tone : undefined} />;
}

import type { ReactNode } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { useNow } from '../../../store/clock.ts';
import { formatAge, formatStopwatch } from '../../../ui/format.ts';
import { Status } from '../../../ui/Status.tsx';
import { STATE_WORDS } from '../wording.ts';

const HOUR_MS = 3_600_000;

/** The time left or waited, and later the outcome. It has room to spare, so no title rewraps. */
export function DecisionStatus({ decision }: { decision: Decision }): ReactNode {
  const { signal, text } = STATE_WORDS[decision.state];

  return (
    <span className="float-right ml-2 flex h-lh min-w-28 shrink-0 justify-end whitespace-nowrap">
      {decision.open ? (
        <Status signal="needs-you" className="[&>svg]:animate-arrive">
          <Clock decision={decision} />
        </Status>
      ) : (
        <Status signal={signal}>{text}</Status>
      )}
    </span>
  );
}

function Clock({ decision: { deadline, askedAt } }: { decision: Decision }): ReactNode {
  const now = useNow();

  return deadline && deadline.at >= now
    ? `${formatSpan(deadline.at - now)} left`
    : `waiting ${formatSpan(now - askedAt)}`;
}

function formatSpan(ms: number): string {
  return ms < HOUR_MS ? formatStopwatch(ms) : formatAge(ms);
}

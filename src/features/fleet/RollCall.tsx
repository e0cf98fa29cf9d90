import { type ReactNode, useState } from 'react';
import type { SourceId } from '../../model/item.ts';
import type { Link } from '../../model/link.ts';
import { getNow } from '../../store/clock.ts';
import { useReadOnly } from '../../store/config.ts';
import { useAction } from '../../store/mutations.ts';
import { useRows } from '../../store/rows.ts';
import { Button } from '../../ui/Button.tsx';
import { formatClock, formatCount, plural } from '../../ui/format.ts';
import { Problem } from '../../ui/states.tsx';
import { SORT_EVERY_MS } from './roster/useRoster.ts';

/** Asks every agent to report, on each source that can. */
export function RollCall(): ReactNode {
  const links = useRows('links').filter(({ offers }) => offers.includes('roll-call'));
  if (useReadOnly()) return null;

  return links.map((link) => <SourceRollCall key={link.key} link={link} />);
}

function SourceRollCall({ link }: { link: Link }): ReactNode {
  const call = useAction(link.id);
  const [calledAt, setCalledAt] = useState(0);

  function callTheRoll(): void {
    setCalledAt(getNow());
    call.mutate({ type: 'roll-call' });
  }

  const offBecause =
    link.state === 'live' ? call.isPending && 'Sending.' : `${link.name} is not connected.`;

  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1 sm:flex-row-reverse">
      <Button small offBecause={offBecause} onClick={callTheRoll}>
        Call the roll
      </Button>
      {call.isSuccess && <Tally source={link.id} since={calledAt} />}
      {call.error && <Problem>{call.error.message}</Problem>}
    </div>
  );
}

/** Replies do not name the roll call, so any event since it was sent counts as one. */
function Tally({ source, since }: { source: SourceId; since: number }): ReactNode {
  const agents = useRows('agents', { everyMs: SORT_EVERY_MS }).filter(
    (agent) => agent.source === source,
  );
  const heard = agents.filter(
    ({ lastSeenAt, presence }) => presence !== 'offline' && (lastSeenAt ?? 0) >= since,
  );

  return (
    <p className="text-muted">
      <span role="status">Called at {formatClock(since)}.</span> Heard from{' '}
      {formatCount(heard.length)} of {plural(agents.length, 'agent')} since.
    </p>
  );
}

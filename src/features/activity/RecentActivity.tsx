import { type ReactNode, useState } from 'react';
import type { ActivityFilter } from '../../model/activity.ts';
import { useActivity } from '../../store/activity.ts';
import { Empty, Loading } from '../../ui/states.tsx';
import { EventRow } from './EventRow.tsx';

interface RecentActivityProps {
  filter?: ActivityFilter;
  limit: number;
}

/** The newest events that match. It holds still while the keyboard is on one of its rows. */
export function RecentActivity({ filter = {}, limit }: RecentActivityProps): ReactNode {
  const [frozenAt, setFrozenAt] = useState<number>();
  const window = useActivity({ filter, offset: 0, limit, frozenAt });

  if (window === null) return <Loading />;
  if (window.rows.length === 0) return <Empty>No events to show.</Empty>;

  return (
    <ul
      className="@container"
      onFocus={() => setFrozenAt(window.serial)}
      onBlur={() => setFrozenAt(undefined)}
    >
      {window.rows.map((row) => (
        <li key={row.key}>
          <EventRow row={row} />
        </li>
      ))}
    </ul>
  );
}

import { Fragment, type ReactNode } from 'react';
import type { ActivityFilter, ActivityRow } from '../../model/activity.ts';
import { coversBus, type StoredSearch, useStoredSearch } from '../../store/storedActivity.ts';
import { Button } from '../../ui/Button.tsx';
import { formatCount, formatDateTime } from '../../ui/format.ts';
import { Section } from '../../ui/Section.tsx';
import { Empty, Loading, Problem } from '../../ui/states.tsx';
import { useQueryString } from '../../ui/url.ts';
import { EventRow } from './EventRow.tsx';

interface Props {
  filter: ActivityFilter;
  selectedKey: string | null;
}

/** The matches in the server's log of the bus, as it stood when they were asked for. */
export function StoredEvents(props: Props): ReactNode {
  if (coversBus(props.filter)) return <Findings {...props} />;

  return (
    <Empty>The server’s log holds only events from the bus, which these filters leave out.</Empty>
  );
}

function Findings({ filter, selectedKey }: Props): ReactNode {
  const found = useStoredSearch(filter);
  const query = useQueryString();
  const { rows, reach, isSearching, error, showOlder } = found;

  return (
    <Section
      title="In the server’s log"
      detail={reach && `${formatCount(rows.length)} found${reach.isWhole ? '' : ' so far'}`}
      aside={
        <Button small tone="quiet" onClick={found.refresh}>
          Refresh
        </Button>
      }
    >
      {reach && (
        <p className="pb-1 text-muted" data-log-searched={reach.isWhole ? 'all' : 'part'}>
          {describe(reach)}
        </p>
      )}

      <div data-log-found={rows.length}>
        {rows.map((row, index) => (
          <Fragment key={row.key}>
            {dayOf(row) !== dayOf(rows[index - 1]) && (
              <h3 className="border-line border-b pt-2 pb-1 font-bold font-mono">{dayOf(row)}</h3>
            )}
            <EventRow row={row} search={`?${query}`} selected={row.key === selectedKey} />
          </Fragment>
        ))}
      </div>

      {error && <Problem className="py-3">{error.message}</Problem>}
      {isSearching && <Loading>Searching</Loading>}

      {showOlder && !isSearching && !error && (
        <Button small className="mt-3" onClick={showOlder}>
          Show older
        </Button>
      )}
    </Section>
  );
}

function describe({ at, isWhole }: NonNullable<StoredSearch['reach']>): string {
  const back = at === null ? '' : `, back to ${formatDateTime(at)}`;
  const rest = isWhole ? 'The server keeps none older.' : 'Older ones have not been searched yet.';

  return `Searched the bus’s events that you may read, heartbeats aside${back}. ${rest}`;
}

function dayOf(row: ActivityRow | undefined): string | undefined {
  return row && formatDateTime(row.at).split(' ')[0];
}

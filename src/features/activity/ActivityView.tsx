import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { ActivityFilter } from '../../model/activity.ts';
import { useActivity } from '../../store/activity.ts';
import { exportActivity } from '../../store/activityLookups.ts';
import { getNow } from '../../store/clock.ts';
import { reportFailure } from '../../store/overlays.ts';
import { useHasStoredLog } from '../../store/storedActivity.ts';
import { Button } from '../../ui/Button.tsx';
import { download, fileStamp } from '../../ui/download.ts';
import { TextField } from '../../ui/fields.tsx';
import { FlagFilter } from '../../ui/filters.tsx';
import { Split } from '../../ui/Split.tsx';
import { changeQueryString, useQueryString, useRouteId, withQuery } from '../../ui/url.ts';
import { useIsPhone, useMedia } from '../../ui/useMedia.ts';
import { BrushedHistogram } from './BrushedHistogram.tsx';
import { EventDetail } from './EventDetail.tsx';
import { EventList } from './EventList.tsx';
import { Filters } from './Filters.tsx';
import { countSet, NO_FILTER } from './filterInUrl.ts';
import { LoadOlder } from './LoadOlder.tsx';
import { StoredEvents } from './StoredEvents.tsx';
import { useFilter } from './useFilter.ts';

export default function ActivityView(): ReactNode {
  const [, navigate] = useLocation();
  const query = useQueryString();
  const selectedKey = useRouteId('/activity');
  const filter = useFilter();
  const isWholeLog = useHasStoredLog() && query.get('in') === 'log';

  return (
    <Split
      detailLabel="Event"
      detail={selectedKey && <EventDetail key={selectedKey} eventKey={selectedKey} />}
      onClose={() => navigate(withQuery('/activity', {}, query.toString()))}
    >
      <div className="flex flex-col gap-3">
        <Toolbar filter={filter} isWholeLog={isWholeLog} />

        {isWholeLog ? (
          <StoredEvents filter={filter} selectedKey={selectedKey} />
        ) : (
          <>
            <Matches filter={filter} />
            <EventList filter={filter} selectedKey={selectedKey} />
          </>
        )}
      </div>
    </Split>
  );
}

function Toolbar({
  filter,
  isWholeLog,
}: {
  filter: ActivityFilter;
  isWholeLog: boolean;
}): ReactNode {
  const hasStoredLog = useHasStoredLog();
  const [asked, setAsked] = useState<boolean>();
  const isRoomy = useMedia('(width >= 64rem) and (height >= 40rem)');
  const open = asked ?? isRoomy;
  const set = countSet(filter);

  async function save(): Promise<void> {
    download(`swarmdeck-activity-${fileStamp(getNow())}.jsonl`, await exportActivity(filter));
  }

  return (
    <search className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <TextField
          label="Search events"
          hideLabel
          type="search"
          placeholder="Search events, payloads included"
          className="grow basis-64"
          value={filter.text ?? ''}
          onChange={({ target }) => changeQueryString({ q: target.value }, { replace: true })}
        />
        <FlagFilter name="failed" value="1" label="Failures only" />
        {hasStoredLog && <FlagFilter name="in" value="log" label="Whole log" />}
        <Button small tone="quiet" aria-expanded={open} onClick={() => setAsked(!open)}>
          Filters{set > 0 && ` · ${set}`}
        </Button>
        {set > 0 && (
          <Button small tone="quiet" onClick={() => changeQueryString(NO_FILTER)}>
            Clear
          </Button>
        )}
        {!isWholeLog && <LoadOlder />}
        {!isWholeLog && (
          <Button
            small
            onClick={() => reportFailure('Export', save())}
            title="Save the matches that this browser holds as JSON Lines"
          >
            Export
          </Button>
        )}
      </div>

      {open && <Filters filter={filter} />}
    </search>
  );
}

function Matches({ filter }: { filter: ActivityFilter }): ReactNode {
  const buckets = useIsPhone() ? 40 : 120;
  const histogram = useActivity({ filter, offset: 0, limit: 0, histogram: { buckets } })?.histogram;

  return (
    <div className="min-h-19">
      {histogram && <BrushedHistogram histogram={histogram} filter={filter} />}
    </div>
  );
}

import type { ReactNode } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { useConfig } from '../../../store/config.ts';
import { useAction } from '../../../store/mutations.ts';
import { useSettings } from '../../../store/settings.ts';
import { useViewMode } from '../../../store/travel.ts';
import { Button } from '../../../ui/Button.tsx';
import { formatDateTime } from '../../../ui/format.ts';
import { Status } from '../../../ui/Status.tsx';
import { Problem } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';

/** An alarm that only this browser keeps can be acknowledged on a read-only console too. */
export function AlarmNotice({ decision }: { decision: Decision }): ReactNode {
  const { alarm, key, source, isRecorded } = decision;
  const name = useSettings((settings) => settings.name);
  const { readOnly } = useConfig();
  const acknowledge = useAction(source);
  const live = useViewMode() === 'live';

  if (alarm === null) return null;

  return (
    <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1 border-2 border-bad px-3 py-2">
      <div className="min-w-0 flex-1 basis-56">
        <Status signal="failed" className="font-bold">
          Alarm: <Revealed text={alarm.text} />
        </Status>
        <p className="text-muted">{formatDateTime(alarm.at)}</p>
        {alarm.acknowledged && (
          <p className="wrap-anywhere text-muted">
            Acknowledged by <Revealed text={alarm.acknowledged.by} />{' '}
            <span className="inline-block">{formatDateTime(alarm.acknowledged.at)}</span>
          </p>
        )}
        {acknowledge.error && <Problem>{acknowledge.error.message}</Problem>}
      </div>
      {live && !(readOnly && isRecorded) && (
        <Button
          offBecause={alarm.acknowledged && 'This alarm has been acknowledged.'}
          onClick={() =>
            acknowledge.mutate({
              type: 'acknowledge-alarm',
              decisionKey: key,
              seenAt: alarm.at,
              name,
            })
          }
        >
          {alarm.acknowledged ? 'Acknowledged' : 'Acknowledge'}
        </Button>
      )}
    </div>
  );
}

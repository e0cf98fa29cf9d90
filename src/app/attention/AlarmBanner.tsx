import type { ReactNode } from 'react';
import { useGoToRequest } from '../../features/decisions/index.ts';
import { hasAlarm } from '../../model/decision.ts';
import { useLiveRows } from '../../store/rows.ts';
import { escapeHidden } from '../../ui/hiddenCharacters.ts';
import { Shape } from '../../ui/Status.tsx';

/** Shown until every alarm is acknowledged. It is below the view, so that it moves nothing. */
export function AlarmBanner(): ReactNode {
  const alarmed = useLiveRows('decisions').filter(hasAlarm);
  const goTo = useGoToRequest();
  const [first] = alarmed;

  if (!first?.alarm) return null;

  return (
    <button
      type="button"
      onClick={() => goTo(first)}
      data-alarm={first.id}
      className="edged my-1 ml-2 flex min-h-11 shrink-0 items-center gap-2.5 bg-bad px-3 text-left text-ground hover:underline sm:ml-8"
    >
      <Shape signal="failed" />
      <span className="lcars shrink-0">
        {alarmed.length > 1 ? `${alarmed.length} alarms` : 'Alarm'}
      </span>
      <span className="wrap-anywhere line-clamp-2 min-w-0">
        <b>{escapeHidden(first.alarm.text)}</b> {escapeHidden(first.title)}
      </span>
    </button>
  );
}

import type { ReactNode } from 'react';
import { useNow } from '../../store/clock.ts';
import { formatAge, formatDateTime } from '../../ui/format.ts';
import { Status } from '../../ui/Status.tsx';
import { Revealed } from '../../ui/Verbatim.tsx';
import type { Wording } from './wording.ts';

/** The classes of the element that holds a `Summary`. */
export const SUMMARY_ROW =
  'grid min-h-9 grid-cols-[6.75rem_1fr_auto] items-baseline gap-x-2 py-2 -outline-offset-3 ' +
  'hover:bg-panel max-sm:min-h-11';

interface SummaryProps {
  state: Wording;
  title: string;
  detail?: string;
  at: number | null;
}

/** The cells of one line in a list: status, title and age. */
export function Summary({ state, title, detail, at }: SummaryProps): ReactNode {
  return (
    <>
      <Status signal={state.signal} className="self-start">
        {state.text}
      </Status>
      <span className="wrap-anywhere min-w-0 *:line-clamp-2 sm:*:line-clamp-1">
        <bdi>
          <Revealed text={title} />
        </bdi>
        {detail && (
          <bdi className="text-muted">
            <Revealed text={detail} />
          </bdi>
        )}
      </span>
      {at !== null && <Age at={at} />}
    </>
  );
}

function Age({ at }: { at: number }): ReactNode {
  return (
    <span title={formatDateTime(at)} className="whitespace-nowrap pr-1 text-muted">
      {formatAge(useNow() - at)}
    </span>
  );
}

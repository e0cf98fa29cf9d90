import type { ReactNode } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { useNow } from '../../../store/clock.ts';
import { formatAge, formatDateTime } from '../../../ui/format.ts';
import { Status } from '../../../ui/Status.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { STATE_WORDS } from '../wording.ts';
import { lastKnownAt, requestAsShown } from './records.ts';

/** The classes of the element that holds a `Summary`. */
export const SUMMARY_ROW =
  'grid min-h-9 grid-cols-[6.75rem_1fr_auto] items-baseline gap-x-2 py-2 -outline-offset-3 ' +
  'hover:bg-panel max-sm:min-h-11';

/** A closed request in one line. `children` go under its title. */
export function Summary(props: { decision: Decision; children?: ReactNode }): ReactNode {
  const { decision, children } = props;
  const { signal, text } = STATE_WORDS[decision.state];

  return (
    <>
      <Status signal={signal} className="self-start">
        {text}
      </Status>
      <span className="min-w-0 *:block *:truncate">
        <bdi>
          <Revealed text={requestAsShown(decision).title} />
        </bdi>
        {children}
      </span>
      <Age at={lastKnownAt(decision)} />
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

import type { ReactNode } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { formatDateTime } from '../../../ui/format.ts';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { DeliveryLine } from '../answer/DeliveryLine.tsx';
import { actorOf } from '../history/records.ts';
import { describeUndecided, STATE_WORDS } from '../wording.ts';

/** How a request ended: who, when and why, and what became of our own answer. */
export function Outcome({ decision }: { decision: Decision }): ReactNode {
  const { ruling, state } = decision;
  const actor = actorOf(decision);

  return (
    <div className="wrap-anywhere flex flex-col gap-0.5">
      {actor === null ? (
        <p>{describeUndecided(decision)}</p>
      ) : (
        <p>
          {STATE_WORDS[state].text}
          {ruling?.basis === 'unverified' ? ', claimed by ' : ' by '}
          <bdi className="font-bold">
            <Revealed text={actor} />
          </bdi>
          {ruling?.at != null && <span className="text-muted"> · {formatDateTime(ruling.at)}</span>}
        </p>
      )}

      {ruling?.reason && (
        <q className="whitespace-pre-wrap">
          <Revealed text={ruling.reason} />
        </q>
      )}

      <DeliveryLine decision={decision} />
    </div>
  );
}

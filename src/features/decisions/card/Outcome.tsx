import type { ReactNode } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { formatDateTime } from '../../../ui/format.ts';
import { Status } from '../../../ui/Status.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { DeliveryLine } from '../answer/DeliveryLine.tsx';
import { Revoke } from '../answer/Revoke.tsx';
import { actorOf } from '../history/records.ts';
import { describeBasis, describeUndecided, RUN_WORDS, STATE_WORDS } from '../wording.ts';

/** How a request ended: the ruling on one side, and what came of it on the other. */
export function Outcome({ decision }: { decision: Decision }): ReactNode {
  const { outcome } = decision;

  return (
    <div className="wrap-anywhere flex flex-wrap gap-x-4 gap-y-1 *:flex *:min-w-0 *:flex-1 *:basis-52 *:flex-col *:items-start *:gap-0.5 *:empty:hidden">
      <div>
        <Ruling decision={decision} />
      </div>
      <div>
        {outcome && (
          <p data-outcome={outcome.status}>
            <Status signal={RUN_WORDS[outcome.status].signal}>
              {RUN_WORDS[outcome.status].text}
            </Status>
            <Byline word=", says " by={outcome.by} at={outcome.at} />
          </p>
        )}
        <Words text={outcome?.note} />
        <DeliveryLine decision={decision} />
        {decision.canRevoke && <Revoke decision={decision} />}
      </div>
    </div>
  );
}

function Ruling({ decision }: { decision: Decision }): ReactNode {
  const { ruling, revocation, state } = decision;
  const actor = actorOf(decision);
  const basis = describeBasis(decision);

  if (actor === null) return <p>{describeUndecided(decision)}</p>;

  return (
    <>
      <p>
        {STATE_WORDS[revocation ? 'approved' : state].text}
        <Byline
          word={ruling?.basis === 'unverified' ? ', claimed by ' : ' by '}
          by={ruling?.approvers?.join(', ') || actor}
          at={ruling?.at ?? null}
        />
      </p>
      <Words text={ruling?.reason} />
      {basis && <Status signal={basis.signal}>{basis.text}</Status>}

      {revocation && (
        <p>
          Revoked
          <Byline word=" by " by={revocation.by} at={revocation.at} />
        </p>
      )}
      <Words text={revocation?.reason} />
    </>
  );
}

function Byline({ word, by, at }: { word: string; by: string; at: number | null }): ReactNode {
  return (
    <>
      {word}
      <bdi className="inline-block font-bold">
        <Revealed text={by} />
      </bdi>{' '}
      {at !== null && <span className="inline-block text-muted">{formatDateTime(at)}</span>}
    </>
  );
}

function Words({ text }: { text: string | null | undefined }): ReactNode {
  if (!text) return null;

  return (
    <q className="whitespace-pre-wrap">
      <Revealed text={text} />
    </q>
  );
}

import { memo, type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { type Decision, decisionRoute, lagOfLateArrival } from '../../../model/decision.ts';
import type { Fact } from '../../../model/item.ts';
import { Bracket } from '../../../ui/Bracket.tsx';
import { formatAge, formatDateTime } from '../../../ui/format.ts';
import { Caution } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { AlarmNotice } from '../card/AlarmNotice.tsx';
import { Background } from '../card/Background.tsx';
import { Outcome } from '../card/Outcome.tsx';
import { AskedQuestions } from '../request/AskedQuestions.tsx';
import { Asker } from '../request/Asker.tsx';
import { FactList } from '../request/FactList.tsx';
import { RequestBody } from '../request/RequestBody.tsx';
import { SUMMARY_ROW, Summary } from '../Summary.tsx';

import { describeProof } from './export.ts';
import { actorOf, type DecisionRecord, lastKnownAt, requestAsShown, wordingOf } from './records.ts';

/** One line of history, which unfolds to the whole record. */
export const HistoryEntry = memo(function HistoryEntry(props: {
  decision: DecisionRecord;
}): ReactNode {
  const { decision } = props;
  const [unfolded, setUnfolded] = useState(false);

  return (
    <details
      {...attributesOf(decision)}
      onToggle={(event) => setUnfolded(event.currentTarget.open)}
      className="scroll-my-2 border-rule border-b"
    >
      <summary className={SUMMARY_ROW}>
        <Summary
          state={wordingOf(decision)}
          title={requestAsShown(decision).title}
          detail={byline(decision)}
          at={lastKnownAt(decision)}
        />
      </summary>
      {unfolded && <Record decision={decision} />}
    </details>
  );
});

/** A superseded ruling must not be mistaken for the request's current state. */
function attributesOf({ id, source, state, delivery, isOvertaken }: DecisionRecord): object {
  return isOvertaken
    ? { 'data-overtaken': id }
    : {
        'data-decision': id,
        'data-source': source,
        'data-state': state,
        'data-delivery': delivery?.state,
      };
}

function byline(decision: DecisionRecord): string {
  const { state, ruling, delivery, alarm, isOvertaken } = decision;

  return [
    isOvertaken && `was ${state}`,
    alarm && 'alarm',
    origin(decision),
    delivery?.state,
    ruling?.reason,
  ]
    .filter(Boolean)
    .join(' · ');
}

function origin(decision: Decision): string {
  const actor = actorOf(decision);
  const lagMs = lagOfLateArrival(decision);

  if (actor !== null)
    return `${decision.ruling?.basis === 'unverified' ? 'claimed by' : 'by'} ${actor}`;
  if (lagMs !== null) return `on arrival: clocks may differ by ${formatAge(lagMs)}`;

  return `asked by ${decision.asker.name}`;
}

function Record({ decision }: { decision: DecisionRecord }): ReactNode {
  const request = requestAsShown(decision);

  return (
    <Bracket tone="muted" className="@container mb-3 flex flex-col gap-2.5">
      <Outcome decision={decision} />
      <AlarmNotice decision={decision} />
      {decision.isOvertaken && <Caution>This ruling no longer stands.</Caution>}
      {decision.ruledRequest && (
        <Caution>The request was changed afterwards. This is the one that was decided.</Caution>
      )}

      <div>
        <h3 className="wrap-anywhere font-bold">
          <Link to={decisionRoute(decision)} className="underline-offset-4 hover:underline">
            <Revealed text={request.title} />
          </Link>
        </h3>
        <Asker request={request} />
      </div>

      <RequestBody request={request} />
      <AskedQuestions request={request} />
      <FactList facts={recordFacts(decision)} />
      <Background decision={decision} />
    </Bracket>
  );
}

function recordFacts({ id, askedAt, ruling }: Decision): Fact[] {
  return [
    { label: 'Asked', value: formatDateTime(askedAt) },
    { label: 'Id', value: id, mono: true },
    ...(ruling?.proof ? [{ label: 'Proof', value: describeProof(ruling.proof) }] : []),
  ];
}

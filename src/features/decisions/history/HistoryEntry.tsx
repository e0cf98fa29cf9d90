import { memo, type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { type Decision, decisionRoute } from '../../../model/decision.ts';
import { type Fact, knownFacts } from '../../../model/item.ts';
import { Bracket } from '../../../ui/Bracket.tsx';
import { formatDateTime } from '../../../ui/format.ts';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { attributesOf } from '../attributes.ts';
import { AlarmNotice } from '../card/AlarmNotice.tsx';
import { Background } from '../card/Background.tsx';
import { Outcome } from '../card/Outcome.tsx';
import { Remarks } from '../card/Remarks.tsx';
import { AskedQuestions } from '../request/AskedQuestions.tsx';
import { Asker } from '../request/Asker.tsx';
import { FactList } from '../request/FactList.tsx';
import { RequestBody } from '../request/RequestBody.tsx';
import { SUMMARY_ROW, Summary } from '../Summary.tsx';
import { STATE_WORDS } from '../wording.ts';
import { EraseRecord } from './EraseRecord.tsx';
import { describeProof } from './export.ts';
import { actorOf, lastKnownAt } from './records.ts';

/** One line of history, which unfolds to the whole record. */
export const HistoryEntry = memo(function HistoryEntry(props: { decision: Decision }): ReactNode {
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
          state={STATE_WORDS[decision.state]}
          title={decision.title}
          detail={byline(decision)}
          at={lastKnownAt(decision)}
        />
      </summary>
      {unfolded && (
        <Bracket tone="muted" className="@container mb-3 flex flex-col gap-2.5">
          {decision.erased ? <Marker decision={decision} /> : <Record decision={decision} />}
        </Bracket>
      )}
    </details>
  );
});

function byline(decision: Decision): string {
  const { ruling, revocation, delivery, outcome, alarm, erased } = decision;
  if (erased) return `erased by ${erased.by}`;

  return [
    alarm && 'alarm',
    revocation ? `by ${revocation.by}` : origin(decision),
    outcome ? `run ${outcome.status}` : delivery?.state,
    (revocation ?? ruling)?.reason,
  ]
    .filter(Boolean)
    .join(' · ');
}

function origin(decision: Decision): string {
  const actor = actorOf(decision);
  if (actor === null) return `asked by ${decision.asker.name}`;

  return `${decision.ruling?.basis === 'unverified' ? 'claimed by' : 'by'} ${actor}`;
}

function Marker({ decision }: { decision: Decision }): ReactNode {
  const { erased } = decision;
  const erasure = erased && `${formatDateTime(erased.at)}, by ${erased.by}`;

  return (
    <FactList
      facts={[...knownFacts([{ label: 'Erased', value: erasure }]), ...recordFacts(decision)]}
    />
  );
}

function Record({ decision }: { decision: Decision }): ReactNode {
  return (
    <>
      <Outcome decision={decision} />
      <AlarmNotice decision={decision} />

      <div>
        <h3 className="wrap-anywhere font-bold">
          <Link to={decisionRoute(decision)} className="underline-offset-4 hover:underline">
            <Revealed text={decision.title} />
          </Link>
        </h3>
        <Asker request={decision} />
      </div>

      <RequestBody request={decision} />
      <AskedQuestions request={decision} />
      <Remarks decision={decision} />
      <FactList facts={recordFacts(decision)} />
      <Background decision={decision} />
      <EraseRecord decision={decision} />
    </>
  );
}

function recordFacts({ id, requestId, askedAt, ruling, reveals, isRecorded }: Decision): Fact[] {
  return knownFacts([
    { label: 'Asked', value: formatDateTime(askedAt) },
    { label: 'Id', value: requestId, mono: true },
    { label: 'Thread', value: id === requestId ? null : id, mono: true },
    { label: 'Proof', value: ruling?.proof && describeProof(ruling.proof) },
    { label: 'Revealed to', value: [...new Set(reveals.map(({ by }) => by))].join(', ') },
    { label: 'Kept', value: isRecorded ? null : 'In this browser only' },
  ]);
}

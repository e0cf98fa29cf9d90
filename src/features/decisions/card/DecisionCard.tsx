import clsx from 'clsx';
import { memo, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { type Decision, hasAlarm, type ProofEvidence } from '../../../model/decision.ts';
import { keepsDeploys, useReadOnly } from '../../../store/config.ts';
import { drafts } from '../../../store/drafts.ts';
import { useViewMode } from '../../../store/travel.ts';
import { bracket } from '../../../ui/Bracket.tsx';
import { Button } from '../../../ui/Button.tsx';
import { Suspense } from '../../../ui/lazy.tsx';
import { toneOf } from '../../../ui/Status.tsx';
import { Problem } from '../../../ui/states.tsx';
import { Tag } from '../../../ui/Tag.tsx';
import type { Tone } from '../../../ui/tone.ts';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { Replaces } from '../../deploys/index.ts';
import { ProofBesideDecision } from '../../proofs/index.ts';
import { AnswerForm } from '../answer/AnswerForm.tsx';
import { PinnedBar } from '../answer/PinnedBar.tsx';
import { describeFailure, useAnswer } from '../answer/useAnswer.ts';
import { useReveal } from '../answer/useReveal.ts';
import { attributesOf } from '../attributes.ts';
import { CardLink } from '../queue/CardLink.tsx';
import { needsPerson } from '../queue/urgency.ts';
import { LiveAsker } from '../request/LiveAsker.tsx';
import { RequestBody } from '../request/RequestBody.tsx';
import { STATE_WORDS } from '../wording.ts';
import { AlarmNotice } from './AlarmNotice.tsx';
import { Approvals } from './Approvals.tsx';
import { Background } from './Background.tsx';
import { DecisionStatus } from './DecisionStatus.tsx';
import { OtherReaders } from './OtherReaders.tsx';
import { Outcome } from './Outcome.tsx';
import { Remarks } from './Remarks.tsx';
import { Unanswerable } from './Unanswerable.tsx';
import { type Phase, useHeldHeight } from './useHeldHeight.ts';
import { useLeaving } from './useLeaving.ts';

interface DecisionCardProps {
  decision: Decision;
  onDismiss: (key: string) => void;
}

export const DecisionCard = memo(function DecisionCard(props: DecisionCardProps): ReactNode {
  const { decision, onDismiss } = props;
  const card = useRef<HTMLElement>(null);
  const titleId = useId();
  const readOnly = useReadOnly();
  const live = useViewMode() === 'live';
  const [proof, setProof] = useState<ProofEvidence | null>(null);

  // Held here because it outlives the form: a request may close while its answer is on the way.
  const answering = useAnswer(decision, card);
  const phase = phaseOf(decision, readOnly);
  const revealing = useReveal(decision, phase === 'answerable');

  useHeldHeight(card, phase);
  useLeaving(card);

  useEffect(() => {
    if (!decision.open) drafts.delete(decision.key);
  }, [decision.open, decision.key]);

  return (
    <article
      ref={card}
      tabIndex={-1}
      aria-labelledby={titleId}
      {...attributesOf(decision)}
      className={clsx(
        bracket(toneOfCard(decision)),
        '@container flex scroll-my-2 flex-col gap-2.5 pr-1.5 -outline-offset-1',
        // What takes the focus is scrolled clear of the pinned bar.
        'max-sm:[&_:not([data-pinned]_*)]:scroll-mb-56',
      )}
    >
      <div>
        <DecisionStatus decision={decision} />
        <h3 id={titleId} className="wrap-anywhere font-bold">
          {decision.productionTarget !== null && (
            <>
              <Tag tone="bad">Production</Tag>{' '}
            </>
          )}
          <CardLink decision={decision} className="underline-offset-4 hover:underline">
            <Revealed text={revealing.shown.title} />
          </CardLink>
        </h3>
        <LiveAsker decision={decision}>
          <OtherReaders decision={decision} />
        </LiveAsker>
      </div>

      <AlarmNotice decision={decision} />
      <RequestBody request={revealing.shown} />
      {live && decision.open && decision.kind === 'deploy' && keepsDeploys() && (
        // Its room is kept, so that the buttons stay put when it has loaded.
        <p className="@max-md:min-h-[2lh] min-h-lh">
          <Suspense>
            <Replaces decision={decision} />
          </Suspense>
        </p>
      )}
      <Remarks decision={decision} />
      {decision.open && decision.proofClaim && (
        <Suspense fallback={<div className="@max-xl:min-h-25 min-h-20 bg-panel" />}>
          <ProofBesideDecision decision={decision} onEvidence={setProof} />
        </Suspense>
      )}
      <Background decision={decision} />

      {phase === 'answerable' && (
        <AnswerForm decision={decision} proof={proof} answering={answering} revealing={revealing} />
      )}
      {phase === 'unanswerable' && <Approvals decision={decision} />}
      {phase === 'unanswerable' && <Unanswerable decision={decision} />}

      {phase === 'closed' && (
        <PinnedBar>
          <div className="flex flex-wrap items-start justify-between gap-x-3 gap-y-1 max-sm:pb-2">
            <div role="status" className="min-w-0 flex-1 basis-56">
              <Outcome decision={decision} />
              {answering.error && <Problem>{describeFailure(answering.error)}</Problem>}
            </div>
            {!needsPerson(decision) && (
              // The second half of a double click on Approve can land here.
              <Button
                small
                tone="quiet"
                onClick={({ detail }) => detail < 2 && onDismiss(decision.key)}
              >
                Move to history
              </Button>
            )}
          </div>
        </PinnedBar>
      )}
    </article>
  );
});

function phaseOf({ open, choices }: Decision, readOnly: boolean): Phase {
  if (!open) return 'closed';
  return choices.length > 0 && !readOnly ? 'answerable' : 'unanswerable';
}

function toneOfCard(decision: Decision): Tone {
  if (hasAlarm(decision) || decision.state === 'violation') return 'bad';
  return decision.open ? 'attention' : toneOf(STATE_WORDS[decision.state].signal);
}

import type { ReactNode } from 'react';
import type { Decision, ProofEvidence } from '../../../model/decision.ts';
import { escapeHidden } from '../../../ui/hiddenCharacters.ts';
import { Status } from '../../../ui/Status.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { DeliveryLine } from './DeliveryLine.tsx';
import { describeFailure } from './useAnswer.ts';
import type { BlockedReason } from './useChoices.ts';

interface AnswerStatusProps {
  id: string;
  decision: Decision;
  proof: ProofEvidence | null;
  error: Error | null;
  blockedReason: BlockedReason | null;
  revised: boolean;
  offBecause: string | null;
}

/** The line under the buttons. Its room is kept while it is empty, so a message moves nothing. */
export function AnswerStatus(props: AnswerStatusProps): ReactNode {
  return (
    <div id={props.id} role="status" className="wrap-anywhere flex min-h-lh min-w-0 flex-col">
      {props.revised && !props.decision.delivery && (
        <Status signal="warning">This request has changed. Read it again.</Status>
      )}
      <Message {...props} />
    </div>
  );
}

function Message({
  decision,
  proof,
  error,
  blockedReason,
  offBecause,
}: AnswerStatusProps): ReactNode {
  const { delivery, choices } = decision;

  // Someone else's answer may be the one on its way.
  if (error && delivery && delivery.state !== 'refused') {
    return (
      <>
        <Status signal="failed">{describeFailure(error)}</Status>
        <DeliveryLine decision={decision} />
      </>
    );
  }

  // After a refusal the buttons are back, and what stops the next answer matters more.
  if (delivery && !(delivery.state === 'refused' && blockedReason)) {
    return <DeliveryLine decision={decision} />;
  }

  if (blockedReason === 'too-soon') {
    return <Status signal="warning">Not sent: that press came too soon.</Status>;
  }

  if (blockedReason) {
    return (
      <Status signal="warning">
        <Revealed text={blockedReason.message} />
      </Status>
    );
  }

  if (error) return <Status signal="failed">{describeFailure(error)}</Status>;

  // Said beside the buttons too, because on a phone they are in view when the verdict is not.
  const proven = proof?.verdict === 'verified' && proof.matchesClaim;
  if (decision.proofClaim && !proven && offBecause === null && choices.includes('approve')) {
    return <Status signal="warning">The proof that it names is not verified.</Status>;
  }

  const denyOnly = choices.length === 1 && choices[0] === 'deny';
  const hint = offBecause ?? (denyOnly ? 'This request can only be denied.' : '');

  // On a phone the buttons stay in view after the card's title has gone, so it is repeated here.
  return (
    <span
      data-title={escapeHidden(decision.title)}
      className="text-muted max-sm:empty:truncate max-sm:empty:before:content-[attr(data-title)]"
    >
      <Revealed text={hint} />
    </span>
  );
}

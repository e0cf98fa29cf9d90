import type { ReactNode } from 'react';
import { whyDisconnected } from '../../../decisions/answering.ts';
import type { Decision } from '../../../model/decision.ts';
import { useReadOnly } from '../../../store/config.ts';
import { useAction } from '../../../store/mutations.ts';
import { Button } from '../../../ui/Button.tsx';
import { Status } from '../../../ui/Status.tsx';
import { Problem } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { describeDelivery } from '../wording.ts';
import { useAnswerContext } from './useAnswerContext.ts';

/** What became of the answer, if one was given through the console. */
export function DeliveryLine({ decision }: { decision: Decision }): ReactNode {
  const readOnly = useReadOnly();
  if (decision.delivery === null) return null;

  const { signal, text } = describeDelivery(decision.delivery, decision.state === 'revoked');

  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
      <Status signal={signal}>
        <Revealed text={text} />
      </Status>
      {decision.canResend && !readOnly && <Retry decision={decision} />}
    </div>
  );
}

function Retry({ decision }: { decision: Decision }): ReactNode {
  const resend = useAction(decision.source);
  const disconnected = whyDisconnected(decision, useAnswerContext(decision));

  return (
    <>
      <Button
        small
        offBecause={disconnected ?? (resend.isPending && 'Sending.')}
        onClick={() => resend.mutate({ type: 'resend-answer', decisionKey: decision.key })}
      >
        Retry
      </Button>
      {resend.error && <Problem>{resend.error.message}</Problem>}
    </>
  );
}

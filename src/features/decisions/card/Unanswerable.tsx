import type { ReactNode } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { useViewMode } from '../../../store/travel.ts';
import { DeliveryLine } from '../answer/DeliveryLine.tsx';
import { Doubts } from '../answer/Doubts.tsx';
import { AskedQuestions } from '../request/AskedQuestions.tsx';

/** Stands in for the buttons of an open request that cannot be answered from here. */
export function Unanswerable({ decision }: { decision: Decision }): ReactNode {
  const past = useViewMode() === 'past';

  function reason(): string {
    if (decision.choices.length === 0) {
      return decision.heldBecause ?? 'This is only a notice: it cannot be answered from here.';
    }

    return past
      ? 'You are viewing the past. Return to live to answer.'
      : 'This console is read-only.';
  }

  return (
    <>
      <AskedQuestions request={decision} />
      <Doubts decision={decision} />
      <p className="font-bold text-muted">{reason()}</p>
      <DeliveryLine decision={decision} />
    </>
  );
}

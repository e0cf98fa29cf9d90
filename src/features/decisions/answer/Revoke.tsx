import { type ReactNode, useState } from 'react';
import { whyDisconnected } from '../../../decisions/answering.ts';
import type { Decision } from '../../../model/decision.ts';
import { useReadOnly } from '../../../store/config.ts';
import { useAction } from '../../../store/mutations.ts';
import { useSettings } from '../../../store/settings.ts';
import { Button } from '../../../ui/Button.tsx';
import { Confirm } from '../../../ui/Dialog.tsx';
import { TextField } from '../../../ui/fields.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { useAnswerContext } from './useAnswerContext.ts';

/** Takes back an approval whose run has not started. */
export function Revoke({ decision }: { decision: Decision }): ReactNode {
  const offBecause = whyDisconnected(decision, useAnswerContext(decision));
  const name = useSettings((settings) => settings.name);
  const revoke = useAction(decision.source);
  const [reason, setReason] = useState<string | null>(null);

  if (useReadOnly()) return null;

  return (
    <>
      {/* The second half of a double click on Approve can land here. */}
      <Button
        small
        tone="quiet"
        offBecause={offBecause}
        onClick={({ detail }) => detail < 2 && setReason('')}
      >
        Revoke
      </Button>

      {reason !== null && (
        <Confirm
          title="Revoke this approval"
          action="Revoke"
          destructive
          offBecause={offBecause}
          underWay={revoke.isPending && 'Revoking.'}
          error={revoke.error?.message}
          onConfirm={() =>
            revoke.mutate({ type: 'revoke', decisionKey: decision.key, reason, name })
          }
          onClose={() => setReason(null)}
        >
          <p>
            No start of{' '}
            <bdi className="font-bold">
              <Revealed text={decision.title} />
            </bdi>{' '}
            has been reported. If it starts after this, an alarm sounds.
          </p>
          <TextField
            label="Reason"
            autoComplete="off"
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
        </Confirm>
      )}
    </>
  );
}

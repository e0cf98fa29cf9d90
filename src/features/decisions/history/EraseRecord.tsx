import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { type Decision, isInPlay } from '../../../model/decision.ts';
import { useConfig, useReadOnly } from '../../../store/config.ts';
import { queryClient } from '../../../store/queryClient.ts';
import { requestApi } from '../../../store/requests.ts';
import { SERVER_HISTORY } from '../../../store/serverHistoryKey.ts';
import { Button } from '../../../ui/Button.tsx';
import { Confirm } from '../../../ui/Dialog.tsx';

/** Lets an admin erase the server's record of a request that needs nobody any more. */
export function EraseRecord({ decision }: { decision: Decision }): ReactNode {
  const isAdmin = useConfig().server?.person.role === 'admin';
  const readOnly = useReadOnly();
  const [confirming, setConfirming] = useState(false);

  const erase = useMutation({
    mutationFn: () => requestApi().change(decision.requestId, 'erasure', {}),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: [SERVER_HISTORY] }),
  });

  if (!isAdmin || readOnly || !decision.isRecorded || isInPlay(decision)) return null;

  return (
    <>
      <Button small tone="quiet" className="self-start" onClick={() => setConfirming(true)}>
        Erase record
      </Button>

      {confirming && (
        <Confirm
          title="Erase this record"
          action="Erase"
          destructive
          underWay={erase.isPending && 'Erasing.'}
          error={erase.error?.message}
          onConfirm={() => erase.mutate()}
          onClose={() => setConfirming(false)}
        >
          <p>
            This erases what was asked, who asked, who answered and why, and the receipt: from the
            server now, and from each browser when it next connects. It cannot be undone.
          </p>
          <p>
            A marker stays, with the request’s id, its times, how it ended and your name. Exports,
            recordings, notifications and the backend’s own copy are not touched.
          </p>
        </Confirm>
      )}
    </>
  );
}

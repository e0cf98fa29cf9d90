import { type ReactNode, useState } from 'react';
import { Button } from '../../../ui/Button.tsx';
import { Confirm } from '../../../ui/Dialog.tsx';
import { usePeopleChange } from './queries.ts';

interface ConfirmedButtonProps {
  action: string;
  /** What it acts on, for a screen reader and the dialog's title. */
  subject: string;
  run: () => Promise<unknown>;
  /** What will happen. */
  children: ReactNode;
}

/** A button that takes someone's access away, once that is confirmed. */
export function ConfirmedButton(props: ConfirmedButtonProps): ReactNode {
  const { action, subject, run, children } = props;
  const [confirming, setConfirming] = useState(false);
  const change = usePeopleChange(run);

  function close(): void {
    setConfirming(false);
    change.reset();
  }

  return (
    <>
      <Button
        small
        tone="quiet"
        aria-label={`${action} ${subject}`}
        onClick={() => setConfirming(true)}
      >
        {action}
      </Button>

      {confirming && (
        <Confirm
          title={`${action} ${subject}`}
          action={action}
          destructive
          underWay={change.isPending && 'Waiting for the server.'}
          error={change.error?.message}
          onConfirm={() => change.mutate(undefined, { onSuccess: close })}
          onClose={close}
        >
          <p>{children}</p>
        </Confirm>
      )}
    </>
  );
}

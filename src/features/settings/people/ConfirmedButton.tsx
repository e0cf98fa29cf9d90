import type { ReactNode } from 'react';
import { Confirm } from '../../../ui/Dialog.tsx';
import { Opener } from '../../../ui/Opener.tsx';
import { usePeopleChange } from './queries.ts';

interface ConfirmedButtonProps {
  action: string;
  /** What it acts on, for a screen reader and the dialog's title. */
  subject: string;
  run: () => Promise<unknown>;
  /** What will happen. */
  children: ReactNode;
}

/** A button that changes someone's access, once that is confirmed. */
export function ConfirmedButton(props: ConfirmedButtonProps): ReactNode {
  return (
    <Opener label={props.action} subject={props.subject}>
      {(close) => <Confirmation {...props} close={close} />}
    </Opener>
  );
}

function Confirmation(props: ConfirmedButtonProps & { close: () => void }): ReactNode {
  const { action, subject, run, children, close } = props;
  const change = usePeopleChange(run);

  return (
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
  );
}

import clsx from 'clsx';
import { type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { Button } from './Button.tsx';
import { Problem } from './states.tsx';

interface DialogProps {
  title: string;
  onClose: () => void;
  wide?: boolean;
  children: ReactNode;
}

/** A modal that is open for as long as it is rendered. Escape closes it and focus goes back. */
export function Dialog({ title, onClose, wide, children }: DialogProps): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();

    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={element}
      aria-labelledby={titleId}
      onCancel={(event) => {
        // A file input's own `cancel` bubbles up to here.
        if (event.target === event.currentTarget) onClose();
      }}
      className={clsx(
        'mx-auto mt-[8dvh] max-h-[84dvh] w-[calc(100%-1rem)] overflow-y-auto bg-ground text-text',
        'rounded-l-3xl border-4 border-frame-alt border-l-16 p-4 backdrop:bg-ground/75',
        wide ? 'max-w-3xl' : 'max-w-xl',
      )}
    >
      <h2 id={titleId} className="lcars mb-3 text-frame-alt">
        {title}
      </h2>
      {children}
    </dialog>
  );
}

interface ConfirmProps extends DialogProps {
  /** The verb on the button that goes ahead. */
  action: string;
  onConfirm: () => void;
  destructive?: boolean;
  offBecause?: string | null | false;
  /** Set once it has been sent, when it can no longer be cancelled: "Merging." */
  underWay?: string | false;
  /** What it acts on, as shown. If this changes while the dialog is open, the confirmation lapses. */
  basis?: string;
  /** Why the last try failed. */
  error?: string | null;
}

const LAPSED = 'This has changed since you opened this dialog. Cancel, and look at it again.';

/** Says exactly what an action will do before it is done. Cancel comes first, so it has focus. */
export function Confirm(props: ConfirmProps): ReactNode {
  const {
    action,
    onConfirm,
    destructive,
    offBecause,
    underWay,
    error,
    basis,
    children,
    ...dialog
  } = props;

  const [openedOn] = useState(basis);
  const lapsed = basis !== openedOn && !underWay && LAPSED;

  return (
    <Dialog {...dialog}>
      <div className="wrap-break-word flex flex-col gap-3">
        {children}
        {(lapsed || error) && <Problem>{lapsed || error}</Problem>}
        <div className="flex flex-wrap justify-between gap-3">
          <Button onClick={dialog.onClose}>{underWay ? 'Close' : 'Cancel'}</Button>
          <Button
            tone={destructive ? 'bad' : 'good'}
            offBecause={underWay || lapsed || offBecause}
            onClick={onConfirm}
          >
            {action}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

import { type ComponentProps, type ReactNode, useState } from 'react';
import { Button } from './Button.tsx';

interface OpenerProps extends Omit<ComponentProps<typeof Button>, 'children'> {
  label: string;
  /** Completes the button's name for a screen reader. */
  subject?: string;
  children: (close: () => void) => ReactNode;
}

/** A button, and the dialog that it opens. The dialog is new each time, and so is its state. */
export function Opener({ label, subject, children, ...button }: OpenerProps): ReactNode {
  const [open, setOpen] = useState(false);
  const name = subject && `${label} ${subject}`;

  return (
    <>
      <Button small tone="quiet" aria-label={name} {...button} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && children(() => setOpen(false))}
    </>
  );
}

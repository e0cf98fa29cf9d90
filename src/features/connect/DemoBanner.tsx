import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/Button.tsx';
import { ConnectDialog } from './ConnectDialog.tsx';

export default function DemoBanner(): ReactNode {
  const [isOpen, setIsOpen] = useState(false);

  return (
    <aside
      aria-label="Demo"
      className="mx-2 flex shrink-0 items-center justify-between gap-3 py-1 sm:ml-8 sm:justify-start"
    >
      <p className="text-muted">
        This is a demo.<span className="max-sm:hidden"> Its agents are simulated.</span>
      </p>
      <Button small onClick={() => setIsOpen(true)}>
        Connect an agent
      </Button>

      {isOpen && <ConnectDialog onClose={() => setIsOpen(false)} />}
    </aside>
  );
}

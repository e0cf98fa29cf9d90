import type { ReactNode } from 'react';
import { showOverlay, useOverlay } from '../store/overlays.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Problem } from '../ui/states.tsx';
import { Palette } from './palette/Palette.tsx';
import { HelpSheet } from './shortcuts/HelpSheet.tsx';

function close(): void {
  showOverlay(null);
}

export default function OverlayDialog(): ReactNode {
  const overlay = useOverlay();

  if (overlay === null) return null;
  if (overlay.kind === 'palette') return <Palette onClose={close} />;
  if (overlay.kind === 'help') return <HelpSheet onClose={close} />;

  return (
    <Dialog title={overlay.title} onClose={close}>
      <Problem className="mb-3">{overlay.text}</Problem>
      <Button onClick={close}>Close</Button>
    </Dialog>
  );
}

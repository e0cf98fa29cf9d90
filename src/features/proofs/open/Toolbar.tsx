import { type ReactNode, useState } from 'react';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { TrustedKeysSettings } from '../trust/TrustedKeysSettings.tsx';
import { close, openFiles } from '../workbench.ts';
import { FilePicker } from './FilePicker.tsx';
import { pickedFiles } from './files.ts';
import { Samples } from './Samples.tsx';
import { clearSelection } from './selection.ts';

export function Pickers({ small }: { small?: boolean }): ReactNode {
  function open(files: File[]): void {
    clearSelection();
    void openFiles(pickedFiles(files));
  }

  return (
    <>
      <FilePicker marked pick="folder" small={small} onPick={open}>
        Open folder
      </FilePicker>
      <FilePicker marked pick="files" small={small} onPick={open}>
        Open files
      </FilePicker>
    </>
  );
}

export function Toolbar({ children }: { children: ReactNode }): ReactNode {
  const [dialog, setDialog] = useState<'samples' | 'keys' | null>(null);
  const dismiss = (): void => setDialog(null);

  function closeBundle(): void {
    clearSelection();
    close();
  }

  return (
    <div className="flex flex-wrap gap-2">
      {children}
      <Pickers small />
      <Button small onClick={() => setDialog('samples')}>
        Samples
      </Button>
      <Button small onClick={() => setDialog('keys')}>
        Keys
      </Button>
      <Button small tone="quiet" className="sm:ml-auto" onClick={closeBundle}>
        Close
      </Button>

      {dialog && (
        <Dialog wide title={dialog === 'keys' ? 'Trusted keys' : 'Samples'} onClose={dismiss}>
          {dialog === 'keys' ? <TrustedKeysSettings /> : <Samples onOpen={dismiss} />}
          <Button className="mt-4" onClick={dismiss}>
            Done
          </Button>
        </Dialog>
      )}
    </div>
  );
}

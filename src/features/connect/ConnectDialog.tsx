import type { ReactNode } from 'react';
import { useConfig } from '../../store/config.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { waysToConnect } from './ways.ts';

export function ConnectDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { connect } = useConfig();

  return (
    <Dialog title="Connect an agent" onClose={onClose} wide>
      <div className="flex flex-col gap-4">
        {connect?.isFirstRun ? (
          <p>
            Run one of these in another terminal on the server’s machine
            {connect.command !== 'swarmdeck' && ', in the folder where you started Swarmdeck'}. When
            the first agent connects, the demo ends and this page shows your own agents.
          </p>
        ) : (
          <p>
            This server plays only the demo. Start it again without{' '}
            <code className="font-mono">--demo</code>, then run one of these in another terminal.
          </p>
        )}

        {waysToConnect(connect).map(({ title, note, code }) => (
          <section key={title} aria-label={title} className="flex flex-col gap-1">
            <div className="flex items-center justify-between gap-3">
              <h3 className="lcars text-frame">{title}</h3>
              <CopyButton text={code} />
            </div>
            <p className="wrap-anywhere text-muted">{note}</p>
            <pre className="wrap-anywhere whitespace-pre-wrap bg-panel px-3 py-2 font-mono">
              {code}
            </pre>
          </section>
        ))}

        <div>
          <Button onClick={onClose}>Close</Button>
        </div>
      </div>
    </Dialog>
  );
}

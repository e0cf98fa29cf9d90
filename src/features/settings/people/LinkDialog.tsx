import type { ReactNode } from 'react';
import { encode } from 'uqr';
import type { Invitation } from '../../../model/people.ts';
import { Button } from '../../../ui/Button.tsx';
import { CopyButton } from '../../../ui/CopyButton.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { formatDateTime } from '../../../ui/format.ts';
import { Caution } from '../../../ui/states.tsx';

interface LinkDialogProps {
  title: string;
  invitation: Invitation;
  onClose: () => void;
}

export function LinkDialog({ title, invitation, onClose }: LinkDialogProps): ReactNode {
  const { name, link, expiresAt } = invitation;
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(link).hostname);

  return (
    <Dialog title={title} onClose={onClose}>
      <div className="flex flex-col gap-3">
        <p>
          Whoever opens this link is signed in as <bdi className="font-bold">{name}</bdi>. It works
          once, until {formatDateTime(Date.parse(expiresAt))}, and is shown only now.
        </p>
        {isLocal && (
          <Caution>
            This address works only on the server’s own machine. For a phone or another computer,
            start the server with --public-url.
          </Caution>
        )}

        <QrCode text={link} />
        <p data-invitation className="select-all break-all font-mono">
          {link}
        </p>

        <div className="flex justify-between gap-3">
          <CopyButton text={link} label="Copy link" />
          <Button small onClick={onClose}>
            Done
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

/** Dark on light with a margin of four modules, whatever the theme, as scanners expect. */
function QrCode({ text }: { text: string }): ReactNode {
  const { data, size } = encode(text, { ecc: 'M', border: 4 });
  const squares = data.flatMap((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')),
  );

  return (
    <svg
      role="img"
      aria-label="The link as a QR code"
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
      className="size-56 max-w-full self-center forced-color-adjust-none"
    >
      <rect width={size} height={size} fill="white" />
      <path d={squares.join('')} fill="black" />
    </svg>
  );
}

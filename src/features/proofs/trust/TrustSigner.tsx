import { type ReactNode, useState } from 'react';
import type { Signer } from '../../../chio/refusal.ts';
import { Button } from '../../../ui/Button.tsx';
import { Confirm } from '../../../ui/Dialog.tsx';
import { Check, TextField } from '../../../ui/fields.tsx';
import { ROLE_POWERS, TestKeyWarning, WholeKey } from './KeyMarks.tsx';
import { trustKeys } from './keyring.ts';

/** The only way to trust a key that a bundle names. It takes three deliberate steps. */
export function TrustSigner({ signer }: { signer: Signer }): ReactNode {
  const [asking, setAsking] = useState(false);

  return (
    <>
      <Button small tone="quiet" onClick={() => setAsking(true)}>
        Trust {signer.role} key…
      </Button>
      {asking && <Question signer={signer} onClose={() => setAsking(false)} />}
    </>
  );
}

function Question({ signer, onClose }: { signer: Signer; onClose: () => void }): ReactNode {
  const [name, setName] = useState('');
  const [checked, setChecked] = useState(false);

  function trust(): void {
    onClose();
    trustKeys([{ ...signer, name: name.trim() }]);
  }

  return (
    <Confirm
      wide
      title={`Trust this ${signer.role} key?`}
      action="Trust key"
      offBecause={!checked && 'Check the key elsewhere first.'}
      onConfirm={trust}
      onClose={onClose}
    >
      <p>
        This key comes from the bundle itself, and a forger would put their own there. Check it
        elsewhere first: compare every digit with a copy that you got from its owner by another
        channel.
      </p>
      <div className="bg-panel px-3 py-2">
        <WholeKey publicKey={signer.key} />
      </div>
      <TestKeyWarning publicKey={signer.key} />
      <p className="text-muted">
        {ROLE_POWERS[signer.role]} This browser will trust it for every bundle until you remove it
        in Settings.
      </p>
      <Check
        label="I have checked this key elsewhere"
        checked={checked}
        onChange={({ target }) => setChecked(target.checked)}
      />
      <TextField label="Name" value={name} onChange={({ target }) => setName(target.value)} />
    </Confirm>
  );
}

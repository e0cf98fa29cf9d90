import type { ReactNode } from 'react';
import type { Signer } from '../../../chio/refusal.ts';
import { Status } from '../../../ui/Status.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { TruncatedList } from '../TruncatedList.tsx';
import { abridged, ROLE_NAMES, TestKeyTag } from '../trust/KeyMarks.tsx';
import { isSame } from '../trust/keyring.ts';
import type { Result } from '../workbench.ts';
import { Clock } from './Clock.tsx';

export function TrustAndClock({ result }: { result: Result }): ReactNode {
  const { signers, verdict } = result;

  return (
    <div className="flex flex-col gap-2">
      <TruncatedList entries={signers} atFirst={6}>
        {(shown) =>
          shown.map((signer) => (
            <SignerLine key={`${signer.role} ${signer.key}`} signer={signer} result={result} />
          ))
        }
      </TruncatedList>
      {verdict.profile && (
        <p>
          <span className="text-muted">Signature profile</span> {verdict.profile}
        </p>
      )}
      <Clock result={result} />
    </div>
  );
}

function SignerLine({ signer, result }: { signer: Signer; result: Result }): ReactNode {
  const trusted = result.keys.find((key) => isSame(key, signer));

  return (
    <div>
      {ROLE_NAMES[signer.role]}{' '}
      <code title={signer.key} className="font-mono">
        {abridged(signer.key)}
      </code>{' '}
      <TestKeyTag publicKey={signer.key} />
      <div className="wrap-anywhere text-muted">
        {trusted ? (
          <Revealed text={trusted.name || 'Trusted in this browser'} />
        ) : (
          <Status signal="warning">Not trusted</Status>
        )}
      </div>
    </div>
  );
}

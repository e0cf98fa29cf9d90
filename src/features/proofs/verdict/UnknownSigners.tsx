import type { ReactNode } from 'react';
import { TruncatedList } from '../TruncatedList.tsx';
import { ROLE_NAMES, TestKeyWarning, WholeKey } from '../trust/KeyMarks.tsx';
import { isSame } from '../trust/keyring.ts';
import { TrustSigner } from '../trust/TrustSigner.tsx';
import type { Result } from '../workbench.ts';

/** The keys that these bundles name and the reviewer does not trust. */
export function UnknownSigners({ results }: { results: Result[] }): ReactNode {
  const unknown = results.flatMap(({ signers, keys }) =>
    signers.filter((signer) => !keys.some((trusted) => isSame(trusted, signer))),
  );
  const distinct = new Map(unknown.map((signer) => [`${signer.role} ${signer.key}`, signer]));
  if (distinct.size === 0) return null;

  return (
    <TruncatedList entries={[...distinct]} atFirst={4}>
      {(shown) => (
        <ul aria-label="Unknown signers" className="my-3 flex flex-col gap-1">
          {shown.map(([id, signer]) => (
            <li key={id} className="flex flex-wrap items-center gap-x-4 gap-y-2 bg-panel px-3 py-2">
              <div className="min-w-0 flex-1 basis-64">
                <span className="text-muted">{ROLE_NAMES[signer.role]} key, not trusted</span>
                <WholeKey publicKey={signer.key} />
                <TestKeyWarning publicKey={signer.key} />
              </div>
              <TrustSigner signer={signer} />
            </li>
          ))}
        </ul>
      )}
    </TruncatedList>
  );
}

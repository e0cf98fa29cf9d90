import { useMutation } from '@tanstack/react-query';
import { getPublicKey } from 'nostr-tools/pure';
import { hexToBytes } from 'nostr-tools/utils';
import { type ReactNode, useMemo, useSyncExternalStore } from 'react';
import { changeSigner, type SigningMethod, useSigner } from '../../../store/nostr/keys.ts';
import { hasExtension } from '../../../store/nostr/sign.ts';
import { becomeViewer } from '../../../store/nostr/signer.ts';
import { Select } from '../../../ui/fields.tsx';
import { Problem } from '../../../ui/states.tsx';
import { useThreadSettings } from '../data.ts';

const LOOK_EVERY_MS = 1000;

/** An extension may turn up at any time, and announces nothing. */
function watchForExtension(look: () => void): () => void {
  const timer = setInterval(look, LOOK_EVERY_MS);
  return () => clearInterval(timer);
}

function useHasExtension(): boolean {
  return useSyncExternalStore(watchForExtension, hasExtension);
}

export function useSigningMethod(): SigningMethod {
  const chosen = useSigner((signer) => signer.method);
  const installed = useHasExtension();

  return chosen ?? (installed ? 'extension' : 'throwaway');
}

/** Null while that is unknown: an extension is asked for its key only when it is to be used. */
export function useSigningKey(): string | null {
  const { viewer } = useThreadSettings();
  const secret = useSigner((signer) => signer.throwawaySecret);
  const throwaway = useMemo(() => secret && getPublicKey(hexToBytes(secret)), [secret]);

  if (useSigningMethod() === 'throwaway') return throwaway;
  return viewer === throwaway ? null : viewer;
}

export function SignWith({ method }: { method: SigningMethod }): ReactNode {
  const installed = useHasExtension();

  const choose = useMutation({
    mutationFn(chosen: SigningMethod) {
      changeSigner({ method: chosen });
      return becomeViewer(chosen);
    },
  });

  return (
    <div className="min-w-0">
      <Select
        label="Sign with"
        value={method}
        onChange={({ target }) =>
          choose.mutate(target.value === 'extension' ? 'extension' : 'throwaway')
        }
      >
        <option value="throwaway">Throwaway key, kept in this browser</option>
        <option value="extension" disabled={!installed}>
          Nostr extension{installed ? '' : ' (none found)'}
        </option>
      </Select>
      {choose.error && <Problem>{choose.error.message}</Problem>}
    </div>
  );
}

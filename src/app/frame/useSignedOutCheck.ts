import { useEffect } from 'react';
import { reloadKeepingDrafts } from '../../store/drafts.ts';
import { useLiveRows } from '../../store/rows.ts';
import { SignedOut } from '../../store/signedIn.ts';
import { loadConfig } from '../../store/start.ts';

const CHECK_EVERY_MS = 2000;

/** While the server is out of reach, asks whether it has shut this browser out. */
export function useSignedOutCheck(): void {
  const isCutOff = useLiveRows('links').some(({ records }) => records?.state === 'down');

  useEffect(() => {
    if (!isCutOff) return undefined;

    const check = (): Promise<unknown> =>
      loadConfig().catch((error: unknown) => error instanceof SignedOut && reloadKeepingDrafts());

    void check();
    const timer = setInterval(check, CHECK_EVERY_MS);

    return () => clearInterval(timer);
  }, [isCutOff]);
}

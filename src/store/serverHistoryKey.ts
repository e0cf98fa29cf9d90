import { useConfig } from './config.ts';
import { useCredentials } from './credentials.ts';
import { useLiveRows } from './rows.ts';
import { useViewMode } from './travel.ts';

export const SERVER_HISTORY = 'server history';

/**
 * Begins the key of each query for the server's records, or is null where there are none to ask
 * for. It changes with the sign-in and with each erasure, so that nothing outlives either.
 */
export function useServerHistoryKey(): unknown[] | null {
  const { server } = useConfig();
  const live = useViewMode() === 'live';
  const person = useCredentials(({ graymatter }) => graymatter?.identity.username);
  const erasures = useLiveRows('decisions').filter(({ erased }) => erased !== null);
  const lastErasure = erasures.reduce((newest, { version }) => Math.max(newest, version), 0);

  return server && live ? [SERVER_HISTORY, person, lastErasure] : null;
}

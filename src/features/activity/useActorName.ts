import type { Party } from '../../model/item.ts';
import { useRow } from '../../store/rows.ts';

/**
 * A session gets its title only after its first events, so they take it from the session. Any
 * other sender keeps the name that it gave at the time.
 */
export function useActorName({ name, agentKey }: Party): string {
  return useRow('sessions', agentKey)?.title ?? name;
}

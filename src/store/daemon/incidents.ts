import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { route } from '../../sources/swarmd/rest/client.ts';
import { type Incident, incidentsSchema } from '../../sources/swarmd/rest/workspace.ts';
import { type DaemonAction, polled, useDaemonAction } from './client.ts';
import { MAX_INCIDENTS } from './figures.ts';

export { type Incident, MAX_INCIDENTS };

/** Newest first. It has no data where there is no daemon. */
export function useOpenIncidents(projectId: string | null = null): UseQueryResult<Incident[]> {
  return useIncidents(projectId, 1);
}

/** Newest first, acknowledged ones included unless `open` is set. */
export function useIncidents(
  project: string | null,
  open: 1 | null = null,
): UseQueryResult<Incident[]> {
  const path = route(['incidents'], { limit: MAX_INCIDENTS, open, project });
  return useQuery(polled(path, incidentsSchema));
}

/**
 * Takes each incident's `seq`. There is no undoing it, and it answers no request. The daemon's own
 * route for them all would also take in any that came after the list was shown.
 */
export function useAcknowledgeIncidents(): DaemonAction<number[]> {
  return useDaemonAction('The incidents were acknowledged.', async (client, seqs) => {
    for (const seq of seqs) await client.send('POST', route(['incidents', seq, 'ack']));
  });
}

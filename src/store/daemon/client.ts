import { type UseMutationResult, type UseQueryOptions, useMutation } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import type { GenericSchema } from 'valibot';
import { type DaemonClient, isUncertain } from '../../sources/swarmd/rest/client.ts';
import { act } from '../actions.ts';
import { showFailure } from '../overlays.ts';
import { queryClient } from '../queryClient.ts';
import { daemon, hasDaemon } from './connection.ts';

/** The first part of every query key here. */
export const DAEMON = 'swarmd';

/** How often a visible list is fetched again. Most of them change with no event. */
export const REFRESH_MS = 5_000;

/** Query options that poll a route while it is displayed. It has no data if there is no daemon. */
export function polled<Data>(
  path: string,
  schema: GenericSchema<unknown, Data>,
): UseQueryOptions<Data> {
  return {
    queryKey: [DAEMON, path],
    queryFn: ({ signal }) => daemon().get(path, schema, signal),
    enabled: hasDaemon(),
    refetchInterval: REFRESH_MS,
  };
}

export type DaemonAction<Input, Output = unknown> = UseMutationResult<Output, Error, Input>;

/**
 * An action that is sent once, with no optimistic update: it stays pending until
 * the lists have been read again. `error.message` is the daemon's reason.
 */
export function useDaemonAction<Input, Output>(
  send: (client: DaemonClient, input: Input) => Promise<Output>,
): DaemonAction<Input, Output> {
  const isMounted = useRef(true);

  useEffect(() => {
    isMounted.current = true;

    return () => {
      isMounted.current = false;
    };
  }, []);

  return useMutation({
    mutationFn: (input: Input) => send(daemon(), input).catch(explainIfUncertain),
    onSuccess: refetchAll,
    onError(error) {
      // Its dialog may have been closed, or its view left, while the daemon worked.
      if (!isMounted.current) showFailure('An earlier action failed', error);
    },
  });
}

/** A merge whose reply was lost must not read as a merge that failed. */
async function explainIfUncertain(error: Error): Promise<never> {
  if (!isUncertain(error)) throw error;

  void refetchAll();
  throw new Error(`${error.message} It may have taken effect: look before you try again.`);
}

async function refetchAll(): Promise<void> {
  // The engine polls anyway, so a failure to hurry it is no failure of the action.
  act('swarmd', { type: 'refresh' }).catch(() => {});

  await queryClient.invalidateQueries({ queryKey: [DAEMON] });
}

import type { UseQueryOptions } from '@tanstack/react-query';
import type { GenericSchema } from 'valibot';
import { type DaemonClient, isUncertain } from '../../sources/swarmd/rest/client.ts';
import { act } from '../actions.ts';
import { hasDaemon } from '../config.ts';
import { type Sending, useSend } from '../mutations.ts';
import { queryClient } from '../queryClient.ts';
import { daemon } from './connection.ts';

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

export type DaemonAction<Input, Output = unknown> = Sending<Input, Output>;

/**
 * An action with no optimistic update: it stays pending until the lists have been read again.
 * `done` is for a person who has left the form by then. `error.message` is the daemon's reason.
 */
export function useDaemonAction<Input, Output>(
  done: string,
  send: (client: DaemonClient, input: Input) => Promise<Output>,
): DaemonAction<Input, Output> {
  return useSend((input: Input) => send(daemon(), input).catch(explainIfUncertain), {
    onSuccess: refetchAll,
    describe: () => ({ text: done }),
  });
}

/** The daemon acts on whatever has a name now, and the screen can be seconds behind it. */
export function refuseUnlessListed<Item>(
  shown: Item,
  current: Item[],
  identify: (item: Item) => string,
): void {
  if (current.map(identify).includes(identify(shown))) return;

  void refetchAll();
  throw new Error('This has changed since it was shown, so nothing was done. Look at it again.');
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

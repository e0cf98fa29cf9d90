import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import type { Action } from '../model/action.ts';
import type { SourceId } from '../model/item.ts';
import { act, type Done, signIn } from './actions.ts';
import { type Notice, showFailure, showNotice } from './overlays.ts';

export type Sending<Input, Output> = UseMutationResult<Output, Error, Input>;

interface SendOptions<Input, Output> {
  mutationKey?: string[];
  /** It stays pending until this has finished too. */
  onSuccess?: () => Promise<void>;
  /** What to say of a success, if the person has left the form by then. */
  describe?: (output: Output, input: Input) => Notice;
}

/**
 * A mutation that is not sent again while it is under way, and whose outcome is shown even if its
 * dialog was closed or its view left meanwhile. `error.message` is the reason that it failed.
 */
export function useSend<Input, Output>(
  send: (input: Input) => Promise<Output>,
  { describe, ...options }: SendOptions<Input, Output> = {},
): Sending<Input, Output> {
  const isMounted = useRef(true);
  // A second press can come before `isPending` has been drawn.
  const isUnderWay = useRef(false);

  useEffect(() => {
    isMounted.current = true;

    return () => {
      isMounted.current = false;
    };
  }, []);

  const mutation = useMutation({
    ...options,
    async mutationFn(input: Input) {
      const output = await send(input);
      if (describe && !isMounted.current) showNotice(describe(output, input));

      return output;
    },
    onError(error) {
      if (!isMounted.current) showFailure('An earlier action failed', error);
    },
    onSettled() {
      isUnderWay.current = false;
    },
  });

  return {
    ...mutation,
    mutate(...call) {
      if (isUnderWay.current) return;

      isUnderWay.current = true;
      mutation.mutate(...call);
    },
  };
}

export function useAction(
  source: SourceId,
  options?: SendOptions<Action, Done>,
): Sending<Action, Done> {
  return useSend((action: Action) => act(source, action), options);
}

export interface Account {
  username: string;
  password: string;
}

export function useSignIn(source: SourceId): UseMutationResult<Done, Error, Account> {
  return useMutation({
    mutationFn: ({ username, password }: Account) => signIn(source, username, password),
    // The cache must not hold on to a password.
    gcTime: 0,
  });
}

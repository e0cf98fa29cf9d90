import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import type { Action } from '../model/action.ts';
import type { SourceId } from '../model/item.ts';
import { act, type Done, signIn } from './actions.ts';

/** `act` as a mutation: `error.message` is the reason that it failed. */
export function useAction(source: SourceId): UseMutationResult<Done, Error, Action> {
  return useMutation({ mutationFn: (action: Action) => act(source, action) });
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

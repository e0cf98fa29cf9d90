import type { Action, Outcome } from '../model/action.ts';
import type { SourceId } from '../model/item.ts';
import { engine } from './connection.ts';
import { signed } from './signing.ts';

export interface Done {
  /** What the action made or opened, if anything. */
  id?: string;
}

/** Tries an action once. Rejects with the backend's reason. */
export async function act(source: SourceId, action: Action): Promise<Done> {
  return settle(await engine().act(source, await signed(source, action)));
}

export async function signIn(source: SourceId, username: string, password: string): Promise<Done> {
  return settle(await engine().signIn(source, username, password));
}

/** Also erases that person's journal. */
export function signOut(source: SourceId): Promise<void> {
  return engine().signOut(source);
}

/** True in only one tab for each key, so that a notification is raised once. */
export function claimNotice(key: string): Promise<boolean> {
  return engine().claimNotice(key);
}

function settle(outcome: Outcome): Done {
  if (!outcome.ok) throw new Error(outcome.reason);
  return outcome;
}

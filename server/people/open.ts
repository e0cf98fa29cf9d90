import type { AccessKeys } from '../access/keys.ts';
import { Sessions } from '../access/sessions.ts';
import type { RequestStore } from '../decisions/store.ts';
import type { Parts } from '../parts.ts';
import { PeopleChanges } from './changes.ts';
import { noteKeys } from './installation.ts';

export async function openPeople(
  store: RequestStore,
  keys: AccessKeys | undefined,
  parts: Parts,
): Promise<{ peopleChanges: PeopleChanges; sessions: Sessions }> {
  const { database, secret } = store.deps;
  const peopleChanges = new PeopleChanges(database, secret);
  const sessions = new Sessions(database, secret.publicKey);

  if (keys) await noteKeys(peopleChanges, keys);
  parts.repeat(1000, () => sessions.cutLapsed());

  return { peopleChanges, sessions };
}

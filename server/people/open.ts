import type { AccessKeys } from '../access/keys.ts';
import { Sessions } from '../access/sessions.ts';
import type { RequestStore } from '../decisions/store.ts';
import { policyWarnings, readTeam } from '../decisions/team.ts';
import type { Parts } from '../parts.ts';
import { PeopleChanges } from './changes.ts';
import { noteKeys, notePolicy } from './installation.ts';

export async function openPeople(
  store: RequestStore,
  keys: AccessKeys | undefined,
  log: (line: string) => void,
  parts: Parts,
): Promise<{ peopleChanges: PeopleChanges; sessions: Sessions }> {
  const { database, secret, guardrails, hasOutsideBus } = store.deps;
  const peopleChanges = new PeopleChanges(database, secret);
  const sessions = new Sessions(database, secret.publicKey);

  if (keys) await noteKeys(peopleChanges, keys);
  parts.repeat(1000, () => sessions.cutLapsed());
  parts.repeat(1000, teamFollower(store));

  await notePolicy(database, guardrails);
  for (const line of policyWarnings(await readTeam(database.sql, hasOutsideBus), guardrails))
    log(line);

  return { peopleChanges, sessions };
}

/** Keeps open requests in step with the people, whom a command in another process may change. */
function teamFollower(store: RequestStore): () => Promise<void> {
  let seen: string | undefined;

  return async () => {
    const team = JSON.stringify(await readTeam(store.deps.database.sql));

    if (team !== seen) await store.reassessOpen();
    seen = team;
  };
}

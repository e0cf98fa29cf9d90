import { PRODUCTION, policyFor } from '../../src/decisions/policy.ts';
import type { RequestRecord } from '../../src/decisions/record.ts';
import { quorumFor, type Team } from '../../src/decisions/team.ts';
import type { Guardrails } from '../../src/model/config.ts';
import type { Sql } from '../db/database.ts';
import { isKeyOn, namedPeople } from '../people/people.ts';

export async function readTeam(sql: Sql, hasOutsideBus = false): Promise<Team> {
  const passkeys = await sql
    .selectFrom('passkeys')
    .select(['id', 'person'])
    .orderBy('id')
    .execute();

  const members = (await namedPeople(sql)).map((person) => ({
    ...person,
    passkeys: passkeys.filter((passkey) => passkey.person === person.name).map(({ id }) => id),
  }));

  return { members, isFullKeyOn: await isKeyOn(sql, 'full'), hasOutsideBus };
}

/** The owner is kept with the request, so that removing the token does not free them to approve it. */
export async function withOwner(sql: Sql, record: RequestRecord): Promise<RequestRecord> {
  if (record.owner !== null || record.token === null) return record;

  const token = await sql
    .selectFrom('agent_tokens')
    .select('owner')
    .where('name', '=', record.token)
    .executeTakeFirst();
  return { ...record, owner: token?.owner ?? null };
}

/** A line for the terminal for each environment whose policy nobody can yet meet. */
export function policyWarnings(team: Team, guardrails: Guardrails): string[] {
  const names = [
    PRODUCTION,
    ...Object.keys(guardrails.environments).map((name) => name.toLowerCase()),
  ];

  return [...new Set(names)].flatMap((name) => {
    const { warning } = quorumFor(policyFor(false, guardrails, [name]), team, guardrails);
    return warning === null ? [] : [`Nobody can yet approve ${name}. ${warning}`];
  });
}

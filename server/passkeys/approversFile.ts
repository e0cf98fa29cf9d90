import * as v from 'valibot';
import { consoleIdentity, lacksAuthority, policyFor } from '../../src/decisions/policy.ts';
import { guardrailsSchema } from '../../src/model/config.ts';
import type { ApproversFile } from '../../src/protocol/assertion.ts';
import { ApiError } from '../apiError.ts';
import type { Database } from '../db/database.ts';
import { lastPolicy } from '../people/installation.ts';
import { findPerson, namedPeople } from '../people/people.ts';
import { listPasskeys } from './passkeys.ts';

interface Wanted {
  environment: string;
  /** By default, everyone whom the policy allows. */
  names: string[];
  /** A config file's guardrails. By default, those that a server last ran with. */
  given: unknown;
}

/** The public keys that an agent holds, and a note for each approver who had to be left out. */
export async function approversFile(
  database: Database,
  { environment, names, given }: Wanted,
): Promise<{ file: ApproversFile; notes: string[] }> {
  const { sql } = database;
  const guardrails = given ? v.parse(guardrailsSchema, given) : await lastPolicy(database);
  const policy = policyFor(false, guardrails, [environment.trim().toLowerCase()]);

  if (!policy.passkey) {
    throw new ApiError(
      409,
      `Approvals of ${environment} carry no passkey. Set guardrails.environments.${environment}.passkey to true, and restart the server.`,
    );
  }

  const chosen = await Promise.all(names.map((name) => findPerson(sql, name)));
  const allowed = (await namedPeople(sql)).filter(
    (person) =>
      person.role !== 'viewer' &&
      lacksAuthority(consoleIdentity(person, guardrails), policy) === null,
  );

  const held = await listPasskeys(sql);
  const everyone = [...new Set((names.length > 0 ? chosen : allowed).map(({ name }) => name))].map(
    (name) => ({
      name,
      passkeys: held
        .filter(({ person }) => person === name)
        .map(({ id, publicKey, rpId }) => ({ id, publicKey, rpId })),
    }),
  );

  const people = everyone.filter(({ passkeys }) => passkeys.length > 0);
  const notes = everyone
    .filter((each) => !people.includes(each))
    .map(({ name }) => `${name} has no passkey, and is left out.`);

  if (people.length < policy.approvals) {
    const lack = `Too few approvers have a passkey: ${environment} takes ${policy.approvals}.`;
    throw new ApiError(409, [lack, ...notes].join(' '));
  }

  return { file: { approvals: policy.approvals, people }, notes };
}

import { digestIn, type RequestRecord, type Vote } from '../../src/decisions/record.ts';
import { accountOf, type Signer } from '../../src/model/people.ts';
import { type Assertion, approvalChallenge } from '../../src/protocol/assertion.ts';
import { ApiError } from '../apiError.ts';
import type { Sql } from '../db/database.ts';
import { checkAssertion } from '../passkeys/passkeys.ts';
import { listDevices } from '../people/devices.ts';
import { namedPeople } from '../people/people.ts';
import type { Voter } from './backend.ts';

/* Who casts a vote, checked within the transaction that stores it. */

/** A vote may wait long for a bus, so the person's device and role are read again. */
export async function signerOf(sql: Sql, voter: Voter): Promise<NonNullable<Vote['waiting']>> {
  const { person, identity } = voter;

  if (person.deviceId !== undefined) {
    const device = (await listDevices(sql)).find(({ id }) => id === person.deviceId);
    if (device?.role !== person.role) throw new ApiError(403, 'Your access has just changed.');
  }

  const account = accountOf(person);
  const accountId = (await namedPeople(sql)).find(({ name }) => name === account)?.id ?? null;

  return {
    account,
    accountId,
    identity: identity && {
      username: identity.username,
      roles: identity.roles,
      isConsole: identity.isConsole,
    },
  };
}

/** Throws unless a passkey of this person's has signed an approval of exactly this request. */
export async function signedApproval(
  sql: Sql,
  record: RequestRecord,
  { account }: Signer,
  assertion: Assertion | undefined,
): Promise<Vote['passkey']> {
  if (assertion === undefined)
    throw new ApiError(403, 'Approving this takes a passkey. Approve it on its card.');

  const digest = digestIn(record);
  const challenge = approvalChallenge({ id: record.id, digest });

  if ((await checkAssertion(sql, assertion, { challenge })) === account)
    return { assertion, digest };
  throw new ApiError(403, 'That passkey is someone else’s.');
}

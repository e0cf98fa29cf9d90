import type { FastifyRequest } from 'fastify';
import * as v from 'valibot';
import { CONFIRMATION_HEADER, NEEDS_PASSKEY, whyNoPasskeysAt } from '../../src/model/people.ts';
import { assertionSchema, clientDataOf } from '../../src/protocol/assertion.ts';
import { asPerson } from '../access/caller.ts';
import { ApiError } from '../apiError.ts';
import type { Sql } from '../db/database.ts';
import { parseInput } from '../parseInput.ts';
import { isNewlyInvited } from '../people/devices.ts';
import type { ServerSecret } from '../secret.ts';
import { newChallenge, spendChallenge } from './challenges.ts';
import { checkAssertion, listPasskeys } from './passkeys.ts';

/*
 * A cookie can be stolen, and a passkey cannot. So once a person has a passkey, it must confirm each
 * change that could lead to another one: theirs or, if they are an admin, anyone's.
 */

const headerSchema = v.pipe(v.string(), v.parseJson(), assertionSchema);

export function confirmationChallenge(secret: ServerSecret, request: FastifyRequest): string {
  return newChallenge(secret, purposeOf(request));
}

/** Throws unless the caller has no passkey, or one of theirs has signed for this call. */
export async function confirm(
  sql: Sql,
  secret: ServerSecret,
  request: FastifyRequest,
): Promise<void> {
  const { name } = asPerson(request.caller);
  const header = request.headers[CONFIRMATION_HEADER];

  if ((await listPasskeys(sql, name)).length === 0) return;
  if (header === undefined) throw new ApiError(NEEDS_PASSKEY, 'Confirm this with your passkey.');

  const assertion = parseInput(headerSchema, header);
  const challenge = clientDataOf(assertion)?.challenge ?? '';
  const { origin } = originOf(request);

  await spendChallenge(sql, secret, { challenge, purpose: purposeOf(request) });

  if ((await checkAssertion(sql, assertion, { challenge, origin })) !== name) {
    throw new ApiError(403, 'That passkey is someone else’s.');
  }
}

/** For a change to one's own passkeys, a new link will do. It is the way back from a lost device. */
export async function confirmUnlessInvited(
  sql: Sql,
  secret: ServerSecret,
  request: FastifyRequest,
): Promise<void> {
  const { deviceId = '' } = asPerson(request.caller);
  if (!(await isNewlyInvited(sql, deviceId))) await confirm(sql, secret, request);
}

/** The guard has checked that this is the console's own. */
export function originOf({ headers }: FastifyRequest): URL {
  const origin = URL.parse(headers.origin ?? '');
  if (origin === null) throw new ApiError(400, 'Passkeys are used from a browser.');

  const flaw = whyNoPasskeysAt(origin);
  if (flaw !== null) throw new ApiError(400, flaw);

  return origin;
}

function purposeOf({ caller }: FastifyRequest): string {
  return `confirm ${asPerson(caller).deviceId}`;
}

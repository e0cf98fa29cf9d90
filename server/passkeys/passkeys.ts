import * as v from 'valibot';
import type { Assertion, Passkey } from '../../src/protocol/assertion.ts';
import { verifyAssertion } from '../../src/protocol/verifyAssertion.ts';
import { ApiError } from '../apiError.ts';
import type { Sql } from '../db/database.ts';
import type { Edit } from '../people/changes.ts';

/** Far above what one person uses. */
const MAX_PASSKEYS = 20;

/** Ed25519, ES256 and RS256, by their COSE numbers. */
export const ALGORITHMS = [-8, -7, -257];

/** The limit of WebAuthn Level 3, section 7.1, which the library does not check. */
const MAX_ID_BYTES = 1023;

const field = v.pipe(v.string(), v.maxLength(20_000));

export const registrationSchema = v.object({
  id: field,
  clientDataJSON: field,
  attestationObject: field,
});

export interface StoredPasskey extends Passkey {
  person: string;
  counter: number;
}

export async function listPasskeys(sql: Sql, person?: string): Promise<StoredPasskey[]> {
  return sql
    .selectFrom('passkeys')
    .select(['id', 'person', 'public_key as publicKey', 'rp_id as rpId', 'counter'])
    .$if(person !== undefined, (select) => select.where('person', '=', person ?? ''))
    .orderBy('created_at')
    .execute();
}

/** The passkey that a browser has just made. Throws if its reply does not hold. */
export async function verifyRegistration(
  { id, ...response }: v.InferOutput<typeof registrationSchema>,
  { challenge, origin }: { challenge: string; origin: URL },
): Promise<Passkey & { counter: number }> {
  const { verifyRegistrationResponse } = await import('@simplewebauthn/server');

  const result = await verifyRegistrationResponse({
    response: { id, rawId: id, type: 'public-key', response, clientExtensionResults: {} },
    expectedChallenge: challenge,
    expectedOrigin: origin.origin,
    expectedRPID: origin.hostname,
    supportedAlgorithmIDs: ALGORITHMS,
    requireUserVerification: true,
  }).catch(() => undefined);

  if (!result?.verified) {
    throw new ApiError(400, 'That passkey was not accepted. It must check a PIN, face or finger.');
  }

  const { credential } = result.registrationInfo;

  if (Buffer.from(credential.id, 'base64url').length > MAX_ID_BYTES) {
    throw new ApiError(400, 'That passkey was not accepted. Its id is too long.');
  }

  const publicKey = Buffer.from(credential.publicKey).toString('base64url');

  return { id: credential.id, publicKey, rpId: origin.hostname, counter: credential.counter };
}

export async function addPasskey(
  { sql, report }: Edit,
  { id, person, publicKey, rpId, counter }: StoredPasskey,
  { device, label }: { device: string; label: string },
): Promise<void> {
  const all = await listPasskeys(sql);
  const signedIn = await sql.selectFrom('devices').select('id').where('id', '=', device).execute();

  if (signedIn.length === 0) throw new ApiError(401, 'This device has been signed out.');
  if (all.some((each) => each.id === id))
    throw new ApiError(409, 'That passkey is already in use.');

  if (all.filter((each) => each.person === person).length >= MAX_PASSKEYS) {
    throw new ApiError(409, `A person can have up to ${MAX_PASSKEYS} passkeys. Remove one first.`);
  }

  await sql
    .insertInto('passkeys')
    .values({
      ...{ id, person, device, label, counter },
      public_key: publicKey,
      rp_id: rpId,
      created_at: Date.now(),
    })
    .execute();

  await report({ type: 'passkey-added', person, id, label });
}

export async function findPasskey(sql: Sql, id: string): Promise<StoredPasskey> {
  const passkey = (await listPasskeys(sql)).find((each) => each.id === id);
  if (passkey) return passkey;

  throw new ApiError(403, 'This console does not know that passkey. It may have been removed.');
}

/** Returns whose passkey signed this challenge, and counts the use. Throws if none did. */
export async function checkAssertion(
  sql: Sql,
  assertion: Assertion,
  expected: { challenge: string; origin?: string },
): Promise<string> {
  const passkey = await findPasskey(sql, assertion.id);
  const counter = await verifyAssertion(assertion, passkey, {
    ...expected,
    counter: passkey.counter,
  });
  if (counter === undefined) throw new ApiError(403, 'The passkey’s signature does not hold.');

  await sql.updateTable('passkeys').set({ counter }).where('id', '=', passkey.id).execute();
  return passkey.person;
}

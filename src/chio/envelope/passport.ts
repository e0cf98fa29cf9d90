/** The passport: the one root signature, over the digests of everything else. */

import type { Profile } from '../canonical.ts';
import { isDigest } from '../crypto/digest.ts';
import { bodyOf, signedMessage } from '../crypto/preimages.ts';
import {
  decodeKey,
  decodeSignature,
  type PublicKey,
  type Signature,
  verifies,
  withoutDid,
} from '../crypto/wire.ts';
import { type Inspection, inspect } from '../inspection.ts';
import { ENVELOPE_SCHEMAS, type Passport, passportShape } from '../records/envelope.ts';
import { fileSource, readRecord } from '../records/fields.ts';
import type { Artifact } from '../records/swarm.ts';
import { Refused } from '../refusal.ts';
import type { BundleFile } from './layout.ts';
import { formatInstant, NANOSECONDS_PER_MS, parseInstant } from './timestamp.ts';
import { filled, inPassportField } from './wording.ts';

type At = Inspection<Passport>;

export const SIGNATURE_INVALID = 'transaction passport signature invalid: ';
const PROFILES: Profile[] = ['wrapped', 'plain'];

const BOUND_FILES = [
  { name: 'evidence graph', digest: 'evidence_graph_sha256', path: 'evidence_graph_path' },
  { name: 'claim set', digest: 'claim_set_sha256', path: 'claim_set_path' },
  { name: 'verifier policy', digest: 'verifier_policy_sha256', path: 'verifier_policy_path' },
] as const;

export function readPassport({ path, bytes }: BundleFile): Artifact<Passport> {
  return { path, record: readRecord(passportShape, bytes, fileSource(path)) };
}

/** Returns the profile that the passport was signed under, which the whole bundle is held to. */
export async function checkPassport(
  artifact: Artifact<Passport>,
  rootKeys: ReadonlySet<string>,
  nowMs: bigint,
): Promise<Profile> {
  const passport = inspect(artifact);

  headerIsFilled(passport);
  isInDate(passport, nowMs * NANOSECONDS_PER_MS);
  const signature = signatureOf(passport);
  digestsAreWellFormed(passport);
  pathsStayInside(passport);

  return profileOf(passport, trustedRoot(passport, rootKeys), signature);
}

function fieldIsFilled(passport: At, field: 'id' | 'issued_at' | 'issuer' | 'signature'): void {
  filled(passport, field, `${inPassportField(field)}passport.${field}`);
}

function headerIsFilled(passport: At): void {
  const sentence = `unsupported transaction passport schema: ${passport.record.schema}`;
  passport.equals('schema', ENVELOPE_SCHEMAS.passport, sentence, 'malformed');
  fieldIsFilled(passport, 'id');
  fieldIsFilled(passport, 'issued_at');
}

function instantOf(passport: At, field: 'not_before' | 'expires_at'): bigint | undefined {
  const written = passport.record[field];
  if (!written) return undefined;

  const instant = parseInstant(written);
  if (instant !== undefined) return instant;

  const sentence = `invalid transaction passport timestamp ${field}: ${written}: not RFC 3339`;
  throw passport.refusal('malformed', field, sentence);
}

function isInDate(passport: At, now: bigint): void {
  const start = instantOf(passport, 'not_before');
  const end = instantOf(passport, 'expires_at');
  const against = (instant: bigint): string =>
    `${formatInstant(instant)}, now ${formatInstant(now)}`;

  if (start !== undefined && end !== undefined && end <= start) {
    const sentence =
      'transaction passport validity window invalid: expires_at must be after not_before';
    throw passport.refusal('malformed', 'expires_at', sentence);
  }
  if (start !== undefined && now < start) {
    const sentence = `transaction passport not yet valid: not_before ${against(start)}`;
    throw passport.refusal('premature', 'not_before', sentence);
  }
  if (end !== undefined && now >= end) {
    const sentence = `transaction passport expired: expires_at ${against(end)}`;
    throw passport.refusal('expired', 'expires_at', sentence);
  }
}

function signatureOf(passport: At): Signature {
  fieldIsFilled(passport, 'issuer');
  fieldIsFilled(passport, 'signature');

  const signature = decodeSignature(passport.record.signature, 'plain');
  if ('error' in signature) {
    const sentence = inPassportField('signature') + signature.error;
    throw passport.refusal('malformed', 'signature', sentence);
  }
  return signature;
}

function digestsAreWellFormed(passport: At): void {
  for (const { name, digest } of BOUND_FILES) {
    const written = passport.record[digest];
    if (isDigest(written)) continue;

    throw passport.refusal('malformed', digest, `invalid ${name} digest: ${written}`);
  }
}

function pathsStayInside(passport: At): void {
  for (const { name, path } of BOUND_FILES) {
    const written = passport.record[path];
    const segments = written.split('/');
    const escapes = /^\/|^[A-Za-z]:|\\/.test(written) || segments.includes('..');
    const namesNothing = segments.every((segment) => segment === '' || segment === '.');

    if (escapes || namesNothing) {
      throw passport.refusal('malformed', path, `unsafe ${name} path: ${written}`);
    }
  }
}

function trustedRoot(passport: At, rootKeys: ReadonlySet<string>): PublicKey {
  if (rootKeys.size === 0) throw new Refused('untrusted', 'trusted transaction root keys missing');

  const issuer = withoutDid(passport.record.issuer);
  if (!isDigest(issuer)) {
    const sentence = `${SIGNATURE_INVALID}issuer is not self-certifying`;
    throw passport.refusal('malformed', 'issuer', sentence);
  }

  const key = decodeKey(issuer, 'plain');
  if ('error' in key) {
    const sentence = `${SIGNATURE_INVALID}issuer public key invalid: ${key.error}`;
    throw passport.refusal('malformed', 'issuer', sentence);
  }

  if (rootKeys.has(key.text)) return key;
  throw passport.refusal('untrusted', 'issuer', 'transaction passport signer is not trusted', {
    signer: { role: 'root', key: key.text },
  });
}

async function profileOf(passport: At, key: PublicKey, signature: Signature): Promise<Profile> {
  for (const profile of PROFILES) {
    const message = signedMessage(bodyOf(passport.record), profile);
    if (await verifies(key, signature, message)) return profile;
  }

  throw passport.refusal('altered', 'signature', `${SIGNATURE_INVALID}verification failed`);
}

import * as v from 'valibot';
import { digestOf } from './digest.ts';

const base64url = (maxLength: number): v.GenericSchema<string> =>
  v.pipe(v.string(), v.maxLength(maxLength), v.regex(/^[\w-]+$/, 'Expected base64url'));

/** A passkey's signature, in WebAuthn's own fields. The bounds keep a receipt within a bus frame. */
export const assertionSchema = v.object({
  /** The credential's id. */
  id: base64url(1364),
  authenticatorData: base64url(400),
  clientDataJSON: base64url(1000),
  signature: base64url(700),
});

export type Assertion = v.InferOutput<typeof assertionSchema>;

/** The public half of a passkey. */
const passkeySchema = v.object({
  id: base64url(1364),
  /** A COSE key. */
  publicKey: base64url(1000),
  /** The host name that it was made for. */
  rpId: v.string(),
});

export type Passkey = v.InferOutput<typeof passkeySchema>;

/** What a passkey signs to approve a request, in base64url. `digest` is the one in the receipt. */
export function approvalChallenge(request: { id: string; digest: string }): string {
  const { id, digest } = request;
  const hex = digestOf({ type: 'swarmdeck-vote', id, digest, choice: 'approve' });

  return btoa(hex).replace(/=+$/, '');
}

/** What the browser says that it asked the passkey to sign. Undefined if it cannot be read. */
export function clientDataOf({
  clientDataJSON,
}: Pick<Assertion, 'clientDataJSON'>): { challenge: string; origin: string } | undefined {
  try {
    const json = atob(clientDataJSON.replaceAll('-', '+').replaceAll('_', '/'));
    return v.parse(v.object({ challenge: v.string(), origin: v.string() }), JSON.parse(json));
  } catch {
    return undefined;
  }
}

/** The public keys with which an agent checks approvals for itself. */
export const approversSchema = v.object({
  approvals: v.pipe(v.number(), v.integer(), v.minValue(1)),
  people: v.array(v.object({ name: v.string(), passkeys: v.array(passkeySchema) })),
});

export type ApproversFile = v.InferOutput<typeof approversSchema>;

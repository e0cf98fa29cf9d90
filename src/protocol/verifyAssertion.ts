import { base64url } from 'jose';
import { type Assertion, clientDataOf, type Passkey } from './assertion.ts';

interface Expected {
  challenge: string;
  /** By default, any origin on the passkey's own host. */
  origin?: string;
  /** The passkey's last known count of uses. One that goes back shows a copied key. */
  counter?: number;
}

/**
 * Checks that this passkey signed the challenge, after verifying its user. Returns the passkey's new
 * count of uses, or undefined if the assertion does not hold.
 */
export async function verifyAssertion(
  assertion: Assertion,
  passkey: Passkey,
  { challenge, origin = clientDataOf(assertion)?.origin ?? '', counter = 0 }: Expected,
): Promise<number | undefined> {
  if (URL.parse(origin)?.hostname !== passkey.rpId) return undefined;

  // It is slow to load, and most runs never need it.
  const { verifyAuthenticationResponse } = await import('@simplewebauthn/server');
  const { id, ...response } = assertion;

  try {
    const { verified, authenticationInfo } = await verifyAuthenticationResponse({
      response: { id, rawId: id, type: 'public-key', response, clientExtensionResults: {} },
      credential: { id, publicKey: base64url.decode(passkey.publicKey).slice(), counter },
      expectedChallenge: challenge,
      expectedOrigin: origin,
      expectedRPID: passkey.rpId,
      requireUserVerification: true,
    });

    return verified ? authenticationInfo.newCounter : undefined;
  } catch {
    return undefined;
  }
}

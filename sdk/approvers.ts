import * as v from 'valibot';
import { approvalChallenge, approversSchema } from '../src/protocol/assertion.ts';
import type { ReceiptClaims } from '../src/protocol/receiptClaims.ts';
import { verifyAssertion } from '../src/protocol/verifyAssertion.ts';
import { SwarmdeckError } from './error.ts';
import type { Approvers } from './types.ts';

/**
 * The trusted people whose passkeys signed this approval. Throws if they are too few. The caller has
 * checked that the receipt's id and digest are those of its own request.
 */
export async function signersOf(claims: ReceiptClaims, trusted: Approvers): Promise<string[]> {
  const { approvals, people } = v.parse(approversSchema, trusted);
  const challenge = approvalChallenge({ id: claims.sub, digest: claims.digest });
  const signers = new Set<string>();

  const keys = people.flatMap(({ name, passkeys }) =>
    passkeys.map((passkey) => ({ name, passkey })),
  );

  for (const assertion of claims.assertions ?? []) {
    const key = keys.find(({ passkey }) => passkey.id === assertion.id);
    const holds =
      key && (await verifyAssertion(assertion, key.passkey, { challenge })) !== undefined;

    if (holds) signers.add(key.name);
  }

  if (signers.size >= approvals) return [...signers];

  throw new SwarmdeckError(
    'bad-receipt',
    `The approval is signed by ${signers.size} of the trusted approvers' passkeys, and needs ${approvals}.`,
  );
}

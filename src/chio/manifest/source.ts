/** Verifies a passport that a manifest names, with the prefixes that Chio gives its refusals there. */

import type { Check } from '../checks.ts';
import type { Layout } from '../envelope/layout.ts';
import { SIGNATURE_INVALID } from '../envelope/passport.ts';
import { IN_POLICY, UNSUPPORTED_POLICY } from '../envelope/wording.ts';
import { PASSPORT_INVALID, SOURCE_FAILED } from '../failureCodes.ts';
import { Refused } from '../refusal.ts';
import type { Run } from '../run.ts';
import { checkTransaction, type Transaction } from '../transaction.ts';

export async function checkSource(layout: Layout, run: Run): Promise<Transaction> {
  try {
    return await checkTransaction(layout, run);
  } catch (error) {
    throw error instanceof Refused ? error.behind(prefixFor(error, run.check)) : error;
  }
}

function prefixFor({ kind, message }: Refused, check: Check): string {
  const isOfSignature = kind === 'untrusted' || message.startsWith(SIGNATURE_INVALID);
  const isOfPolicy = message.startsWith(IN_POLICY) || message.startsWith(UNSUPPORTED_POLICY);

  if (check === 'passport' && !isOfSignature) return PASSPORT_INVALID;
  if (check === 'evidence' && isOfPolicy) return 'proof-room.verifier-policy.invalid: ';
  if (check === 'artifacts') return 'proof-room.swarm-invalid: ';
  return check === 'runtime-parity' ? '' : SOURCE_FAILED;
}

import { compactVerify, decodeProtectedHeader, importJWK, type JWK } from 'jose';
import * as v from 'valibot';
import { RECEIPT_TYPE, type ReceiptClaims, receiptClaimsSchema } from './receiptClaims.ts';

export const RECEIPT_ALGORITHM = 'EdDSA';

const payloadSchema = v.pipe(v.string(), v.parseJson(), receiptClaimsSchema);

/** An Ed25519 public key, given as its `x` in `.well-known/jwks.json`. */
export function publicJwk(x: string): JWK {
  return { kty: 'OKP', crv: 'Ed25519', x };
}

/**
 * What a receipt states, if one of `publicKeys` signed it, and otherwise undefined. The caller still
 * has to compare the claims with its own request, and `exp` with the time.
 */
export async function readReceipt(
  receipt: string,
  publicKeys: readonly string[],
): Promise<ReceiptClaims | undefined> {
  for (const x of publicKeys) {
    try {
      if (decodeProtectedHeader(receipt).typ !== RECEIPT_TYPE) return undefined;

      const key = await importJWK(publicJwk(x), RECEIPT_ALGORITHM);
      const { payload } = await compactVerify(receipt, key, { algorithms: [RECEIPT_ALGORITHM] });

      return v.parse(payloadSchema, new TextDecoder().decode(payload));
    } catch {
      // Another key may be the one.
    }
  }

  return undefined;
}

/** Keys and signatures as text, with Chio's wording for text that does not decode. */

import { hexToBytes } from '@noble/hashes/utils.js';
import type { Profile } from '../canonical.ts';
import { type Bytes, utf8 } from './digest.ts';
import { Ed25519Key } from './ed25519.ts';

export const DID_PREFIX = 'did:chio:';

export interface PublicKey {
  /** The normalised form, for comparing keys. */
  text: string;
  /** Undefined for other algorithms, which decode but never verify, as in a default Chio build. */
  ed25519?: Ed25519Key;
}

export interface Signature {
  text: string;
  algorithm: string;
  ed25519?: Bytes;
}

export interface Undecodable {
  error: string;
}

type Wire = 'public key' | 'signature';

const ED25519_BYTES: Record<Wire, number> = { 'public key': 32, signature: 64 };
const OTHER_ALGORITHM = /^(p256|p384|hybrid):/;
const HEX = /^[0-9a-f]*$/i;
const HEX_BYTES = '(?:0x)?(?:[0-9a-fA-F]{2})+';
const HYBRID = `hybrid:(?:p256:|p384:)?${HEX_BYTES}:${HEX_BYTES}:[^:]+`;
const OTHER_FORMS: Record<Wire, RegExp> = {
  'public key': new RegExp(
    `^(?:p256:(?:0x)?04[0-9a-fA-F]{128}|p384:(?:0x)?04[0-9a-fA-F]{192}|${HYBRID})$`,
  ),
  signature: new RegExp(`^(?:p(?:256|384):${HEX_BYTES}|${HYBRID})$`),
};

export function normalise(text: string): string {
  return text.replace(/(^|:)0x/g, '$1').toLowerCase();
}

export function withoutDid(issuer: string): string {
  return issuer.startsWith(DID_PREFIX) ? issuer.slice(DID_PREFIX.length) : issuer;
}

export function decodeKey(written: string, profile: Profile): PublicKey | Undecodable {
  const error = faultIn(written, 'public key', profile);
  if (error) return { error };

  const text = normalise(written);
  if (OTHER_ALGORITHM.test(text)) return { text };

  const ed25519 = Ed25519Key.from(hexToBytes(text));
  return ed25519 ? { text, ed25519 } : { error: 'invalid public key: not a point on the curve' };
}

export function decodeSignature(written: string, profile: Profile): Signature | Undecodable {
  const error = faultIn(written, 'signature', profile);
  if (error) return { error };

  const text = normalise(written);
  const other = OTHER_ALGORITHM.exec(text)?.[1];
  if (other) return { text, algorithm: other };

  return { text, algorithm: 'ed25519', ed25519: hexToBytes(text) };
}

export function verifies(key: PublicKey, signature: Signature, message: Bytes): Promise<boolean> {
  if (!key.ed25519 || !signature.ed25519) return Promise.resolve(false);
  return key.ed25519.verifies(signature.ed25519, message);
}

function faultIn(written: string, wire: Wire, profile: Profile): string | undefined {
  const other = OTHER_ALGORITHM.exec(written)?.[1];
  if (other) {
    return OTHER_FORMS[wire].test(written) ? undefined : `invalid ${wire}: badly formed ${other}`;
  }

  const hex = written.startsWith('0x') ? written.slice(2) : written;
  if (hex.length === 2 * ED25519_BYTES[wire] && HEX.test(hex)) return undefined;

  return profile === 'plain' ? plainFault(hex, wire) : wrappedFault(hex, wire);
}

function plainFault(hex: string, wire: Wire): string {
  const { length } = utf8(hex);
  if (length % 2 === 1) return 'invalid hex: Odd number of digits';

  // All that precedes it is ASCII, so its index is also its position in bytes.
  const stray = /[^0-9a-fA-F]/u.exec(hex);
  if (stray) return `invalid hex: Invalid character '${stray[0]}' at position ${stray.index}`;

  return `invalid ${wire}: expected ${ED25519_BYTES[wire]} bytes, got ${length / 2}`;
}

function wrappedFault(hex: string, wire: Wire): string {
  if (hex.includes(':')) return `invalid ${wire}: unknown classical crypto wire algorithm`;
  if (utf8(hex).length > 2 * ED25519_BYTES[wire]) {
    return `invalid ${wire}: crypto hex input exceeds its encoded size limit`;
  }
  if (!HEX.test(hex)) return 'invalid hex: crypto hex input contains non-hex characters';

  return `invalid ${wire}: crypto hex input has an incorrect encoded length`;
}

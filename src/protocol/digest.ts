import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, randomBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { ExactNumber, MAX_JSON_DEPTH } from './json.ts';

// Nothing here uses `crypto.subtle` or `randomUUID`, which a plain-HTTP origin lacks.

/** A version 4 UUID. */
export function newId(): string {
  return bytesToHex(randomBytes(16)).replace(
    /^(.{8})(.{4}).(.{3}).(.{3})(.{12})$/,
    '$1-$2-4$3-a$4-$5',
  );
}

/** The same for equal JSON, whatever the order of its fields. Throws a RangeError if too deep. */
export function digestOf(value: unknown): string {
  return bytesToHex(sha256(utf8ToBytes(canonical(value, 0))));
}

/** Lasts only as long as this process or worker, and is never stored. */
const PRIVATE_KEY = randomBytes(32);

/**
 * Equal for equal content, and safe to store. Where masking changed the content, a plain digest would
 * let a password be guessed, so this one is keyed and matches only until the process ends.
 */
export function fingerprintOf(content: unknown, masked: unknown): string {
  const text = canonical(content, 0);
  const bytes = utf8ToBytes(text);

  return bytesToHex(
    text === canonical(masked, 0) ? sha256(bytes) : hmac(sha256, PRIVATE_KEY, bytes),
  );
}

export function keyedDigestOf(value: unknown, key: Uint8Array): string {
  return bytesToHex(hmac(sha256, key, utf8ToBytes(canonical(value, 0))));
}

function canonical(value: unknown, depth: number): string {
  if (value instanceof ExactNumber) return value.digits;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  if (depth >= MAX_JSON_DEPTH) throw new RangeError(`nested more than ${MAX_JSON_DEPTH} deep`);
  if (Array.isArray(value)) return `[${value.map((element) => canonical(element, depth + 1))}]`;

  const fields = Object.entries(value)
    .sort(([first], [second]) => (first < second ? -1 : 1))
    .map(([name, field]) => `${JSON.stringify(name)}:${canonical(field, depth + 1)}`);

  return `{${fields}}`;
}

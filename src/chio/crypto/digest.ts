import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';

export type Bytes = Uint8Array<ArrayBuffer>;

const DIGEST = /^[0-9a-f]{64}$/;
const encoder = new TextEncoder();

export function utf8(text: string): Bytes {
  return encoder.encode(text);
}

export function isDigest(text: string): boolean {
  return DIGEST.test(text);
}

/** Lowercase hex SHA-256. Synchronous, so that rules can be read and run in a straight line. */
export function digestOf(content: Uint8Array | string): string {
  return bytesToHex(sha256(typeof content === 'string' ? utf8(content) : content));
}

/** Browsers withhold WebCrypto from pages served over plain HTTP. */
export function webCrypto(): SubtleCrypto | undefined {
  return globalThis.crypto?.subtle;
}

/** SHA-256 by the platform where it can: faster, and many can run at once. */
export async function hashBytes(bytes: Bytes): Promise<Uint8Array> {
  const subtle = webCrypto();
  return subtle ? new Uint8Array(await subtle.digest('SHA-256', bytes)) : sha256(bytes);
}

export async function digestOfFile(bytes: Bytes): Promise<string> {
  return bytesToHex(await hashBytes(bytes));
}

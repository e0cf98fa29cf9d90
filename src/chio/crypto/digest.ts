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

/** Allocating a buffer for each small text would cost more than hashing it. */
const scratch = new Uint8Array(16 * 1024);

export function hashText(text: string): Uint8Array {
  const { read, written } = encoder.encodeInto(text, scratch);
  return sha256(read === text.length ? scratch.subarray(0, written) : utf8(text));
}

/** Lowercase hex SHA-256. Synchronous, so that the rules need no `await`. */
export function digestOf(content: Uint8Array | string): string {
  return bytesToHex(typeof content === 'string' ? hashText(content) : sha256(content));
}

/** Browsers withhold WebCrypto from pages served over plain HTTP. */
export function webCrypto(): SubtleCrypto | undefined {
  return globalThis.crypto?.subtle;
}

/** Uses WebCrypto where it exists, which is faster for whole files. */
export async function digestOfFile(bytes: Bytes): Promise<string> {
  const subtle = webCrypto();
  return subtle
    ? bytesToHex(new Uint8Array(await subtle.digest('SHA-256', bytes)))
    : digestOf(bytes);
}

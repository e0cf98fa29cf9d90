import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, randomBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import * as v from 'valibot';

export const TOKEN_PREFIX = 'swd_';

const TOKEN = /^swd_[\da-f]{40}_([\w-]{43})$/;

/** The token ends with the server's public key, which is short enough to be its own fingerprint. */
export function newToken(publicKey: string): string {
  return `${TOKEN_PREFIX}${bytesToHex(randomBytes(20))}_${publicKey}`;
}

/** The key that signs this token's receipts. Undefined for what is not a whole token. */
export function signingKeyOf(token: string): string | undefined {
  return TOKEN.exec(token)?.[1];
}

/** The folder, within the data folder, where each running server leaves a `localServerSchema`. */
export const LOCAL_SERVERS_FOLDER = 'servers';

export const localServerSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ url: v.pipe(v.string(), v.url()), token: v.string(), pid: v.number() }),
);

/** Shows that a server holds its local token, without either side sending it. */
export function proofOfToken(token: string, nonce: string): string {
  return bytesToHex(hmac(sha256, utf8ToBytes(token), utf8ToBytes(nonce)));
}

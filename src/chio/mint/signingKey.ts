import { ed25519 } from '@noble/curves/ed25519.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, concatBytes, hexToBytes } from '@noble/hashes/utils.js';
import { type Bytes, utf8, webCrypto } from '../crypto/digest.ts';
import { DID_PREFIX } from '../crypto/wire.ts';
import { type KeyRole, type Trust, trustFrom } from '../keys.ts';

/** WebCrypto takes a private key only inside this PKCS #8 header (RFC 8410). */
const PKCS8_HEADER = hexToBytes('302e020100300506032b657004220420');

export class SigningKey {
  readonly publicKey: string;
  readonly did: string;
  readonly #secret: Uint8Array;
  #imported: Promise<CryptoKey | undefined> | undefined;

  constructor(secret: Uint8Array) {
    this.#secret = secret;
    this.publicKey = bytesToHex(ed25519.getPublicKey(secret));
    this.did = DID_PREFIX + this.publicKey;
  }

  /** Anyone who knows the phrase can sign with this key. */
  static fromPhrase(phrase: string): SigningKey {
    return new SigningKey(sha256(utf8(phrase)));
  }

  async sign(message: Bytes): Promise<string> {
    this.#imported ??= webCrypto()
      ?.importKey('pkcs8', concatBytes(PKCS8_HEADER, this.#secret), 'Ed25519', false, ['sign'])
      .catch(() => undefined);

    const key = await this.#imported;
    if (!key) return bytesToHex(ed25519.sign(message, this.#secret));

    return bytesToHex(new Uint8Array(await crypto.subtle.sign('Ed25519', key, message)));
  }
}

export type MintKeys = Record<KeyRole, SigningKey>;

/** Their secrets are published here, so they are listed among the test keys. */
export function sampleKeys(): MintKeys {
  return {
    witness: SigningKey.fromPhrase('swarmdeck sample witness key'),
    root: SigningKey.fromPhrase('swarmdeck sample root key'),
    bundle: SigningKey.fromPhrase('swarmdeck sample bundle key'),
  };
}

/** Random keys whose secrets never leave this process. */
export function freshKeys(): MintKeys {
  return {
    witness: new SigningKey(ed25519.utils.randomSecretKey()),
    root: new SigningKey(ed25519.utils.randomSecretKey()),
    bundle: new SigningKey(ed25519.utils.randomSecretKey()),
  };
}

export function trustIn(keys: MintKeys): Trust {
  return trustFrom((role) => [keys[role].publicKey]);
}

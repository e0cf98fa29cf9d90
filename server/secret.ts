import {
  createCipheriv,
  createDecipheriv,
  createECDH,
  createPrivateKey,
  createPublicKey,
  hkdfSync,
  type KeyObject,
  randomBytes,
  sign,
} from 'node:crypto';
import { join } from 'node:path';
import { CompactSign } from 'jose';
import { RECEIPT_ALGORITHM } from '../src/protocol/receipt.ts';
import { readOrCreate } from './privateFile.ts';
import { UserError } from './userError.ts';

/** What comes before an Ed25519 seed in PKCS #8 (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

export const SECRET_FILE = 'secret';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** The keys that sign receipts and protect open requests. All come from one secret. */
export class ServerSecret {
  /** The signing key's public half, as the `x` of its JWK. */
  readonly publicKey: string;
  /** For hashes of unmasked content, which nobody without it can test a guess against. */
  readonly hashKey: Uint8Array;
  /** The P-256 keys by which push services know this server, in base64url. */
  readonly pushKeys: { publicKey: string; privateKey: string };
  readonly #signingKey: KeyObject;
  readonly #cipherKey: Buffer;

  /** With no secret given, the keys last only as long as the process. */
  constructor(secret: string = newSecret()) {
    const derive = (purpose: string): Buffer =>
      Buffer.from(hkdfSync('sha256', secret, 'swarmdeck', purpose, 32));

    const key = Buffer.concat([PKCS8_PREFIX, derive('signing')]);

    this.#signingKey = createPrivateKey({ key, format: 'der', type: 'pkcs8' });
    this.#cipherKey = derive('encryption');
    this.hashKey = derive('hashing');
    this.publicKey = String(createPublicKey(this.#signingKey).export({ format: 'jwk' }).x);

    const pushKey = derive('push');
    const curve = createECDH('prime256v1');

    curve.setPrivateKey(pushKey);
    this.pushKeys = {
      publicKey: curve.getPublicKey('base64url'),
      privateKey: pushKey.toString('base64url'),
    };
  }

  /** A compact JWS. Its `type` keeps one kind of statement from passing for another. */
  sign(type: string, claims: object): Promise<string> {
    return new CompactSign(Buffer.from(JSON.stringify(claims)))
      .setProtectedHeader({ alg: RECEIPT_ALGORITHM, typ: type, kid: this.publicKey })
      .sign(this.#signingKey);
  }

  /** A bare Ed25519 signature, in base64url. */
  signText(text: string): string {
    return sign(null, Buffer.from(text), this.#signingKey).toString('base64url');
  }

  encrypt(text: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#cipherKey, nonce);
    const body = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);

    return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64');
  }

  /** Undefined if another secret encrypted it. */
  decrypt(encrypted: string): string | undefined {
    const bytes = Buffer.from(encrypted, 'base64');
    const bodyAt = NONCE_BYTES + TAG_BYTES;

    try {
      const decipher = createDecipheriv(CIPHER, this.#cipherKey, bytes.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(bytes.subarray(NONCE_BYTES, bodyAt));

      return Buffer.concat([decipher.update(bytes.subarray(bodyAt)), decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }
}

/** The secret in the data folder, made on first use. */
export async function loadSecret(dataDir: string): Promise<ServerSecret> {
  const file = join(dataDir, SECRET_FILE);
  const secret = (await readOrCreate(file, () => `${newSecret()}\n`)).trim();

  if (/^[\da-f]{64}$/.test(secret)) return new ServerSecret(secret);

  throw new UserError(
    `${file} is damaged. Restore it, or delete it to get a new signing key, after which every agent needs a new token.`,
    1,
  );
}

function newSecret(): string {
  return randomBytes(32).toString('hex');
}

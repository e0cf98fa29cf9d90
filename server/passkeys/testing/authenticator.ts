import { createHash, generateKeyPairSync, randomBytes, sign } from 'node:crypto';
import { isoCBOR } from '@simplewebauthn/server/helpers';

const PRESENT = 0x01;
const VERIFIED = 0x04;
const HAS_CREDENTIAL = 0x40;

const sha256 = (data: string | Buffer) => createHash('sha256').update(data).digest();
const encode = (data: Uint8Array | string) => Buffer.from(data).toString('base64url');

/** One ES256 passkey, and the browser around it. The browser tests use Chromium's own. */
export function newAuthenticator(home = 'http://localhost', idBytes = 16) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const rawId = randomBytes(idBytes);
  const id = encode(rawId);

  const dataWith = (flags: number) =>
    Buffer.concat([sha256(new URL(home).hostname), Buffer.from([flags, 0, 0, 0, 0])]);

  return {
    id,

    create(challenge: string) {
      const { x = '', y = '' } = publicKey.export({ format: 'jwk' });
      const coordinate = (value: string) => Buffer.from(value, 'base64url');
      const key = new Map<number, number | Uint8Array>([
        [1, 2],
        [3, -7],
        [-1, 1],
      ])
        .set(-2, coordinate(x))
        .set(-3, coordinate(y));

      const authData = Buffer.concat([
        dataWith(PRESENT | VERIFIED | HAS_CREDENTIAL),
        Buffer.alloc(16),
        Buffer.from([idBytes >> 8, idBytes & 0xff]),
        rawId,
        isoCBOR.encode(key),
      ]);

      const attestation = new Map<string, string | Uint8Array | Map<string, string>>()
        .set('fmt', 'none')
        .set('attStmt', new Map())
        .set('authData', authData);

      return {
        id,
        clientDataJSON: encode(
          JSON.stringify({ type: 'webauthn.create', challenge, origin: home }),
        ),
        attestationObject: encode(isoCBOR.encode(attestation)),
      };
    },

    sign(challenge: string, { origin = home, isVerified = true } = {}) {
      const data = dataWith(PRESENT | (isVerified ? VERIFIED : 0));
      const client = JSON.stringify({ type: 'webauthn.get', challenge, origin });

      return {
        id,
        authenticatorData: encode(data),
        clientDataJSON: encode(client),
        signature: encode(sign('sha256', Buffer.concat([data, sha256(client)]), privateKey)),
      };
    },
  };
}

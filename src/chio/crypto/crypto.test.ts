import { ED25519_TORSION_SUBGROUP, ed25519 } from '@noble/curves/ed25519.js';
import { bytesToNumberLE, numberToBytesLE } from '@noble/curves/utils.js';
import { sha512 } from '@noble/hashes/sha2.js';
import { concatBytes, hexToBytes } from '@noble/hashes/utils.js';
import { beforeEach, describe, expect, it } from 'vitest';
import { KEYS, sentenceFor } from '../testing/forge.ts';
import { withoutWebCrypto } from '../testing/insecureOrigin.ts';
import { utf8 } from './digest.ts';
import { Ed25519Key } from './ed25519.ts';
import { decodeKey, decodeSignature } from './wire.ts';

it.each([
  ['plain', 'abc', 'invalid hex: Odd number of digits'],
  ['plain', '0xabzz', "invalid hex: Invalid character 'z' at position 2"],
  ['plain', 'abcd', 'invalid public key: expected 32 bytes, got 2'],
  ['wrapped', 'rsa:ab', 'invalid public key: unknown classical crypto wire algorithm'],
  [
    'wrapped',
    'z'.repeat(65),
    'invalid public key: crypto hex input exceeds its encoded size limit',
  ],
  ['wrapped', 'abz', 'invalid hex: crypto hex input contains non-hex characters'],
  ['wrapped', 'abc', 'invalid public key: crypto hex input has an incorrect encoded length'],
  ['plain', 'p256:abcd', 'invalid public key: badly formed p256'],
])('words a bad %s key %j as Chio does', (profile, text, error) => {
  expect(decodeKey(text, profile)).toEqual({ error });
});

it('counts a signature’s length against 64 bytes', () => {
  expect(decodeSignature('abcd', 'plain').error).toBe(
    'invalid signature: expected 64 bytes, got 2',
  );
});

it('lets a P-256 key be trusted, but verifies nothing with it', async () => {
  const key = `p256:04${'AB'.repeat(64)}`;
  const trust = { witnessKeys: [key.toLowerCase(), KEYS.witness.publicKey] };

  expect(await sentenceFor({ 'graph.issuer': key }, { trust })).toBe(
    'swarm task graph signature invalid: graph',
  );
});

describe.each(['with', 'without'])('Ed25519 %s WebCrypto', (webCrypto) => {
  const { Point } = ed25519;
  const message = utf8('message');
  const secret = 7n;
  const publicKey = Point.BASE.multiply(secret).toBytes();
  const verifies = (signature, key = publicKey) =>
    Ed25519Key.from(key).verifies(signature, message);

  /** Signs with a chosen commitment, as only the key's owner could. */
  function sign(commitment, nonce: bigint, excess = 0n) {
    const hash = sha512(concatBytes(commitment.toBytes(), publicKey, message));
    const scalar = Point.Fn.create(nonce + bytesToNumberLE(hash) * secret);
    return concatBytes(commitment.toBytes(), numberToBytesLE(scalar + excess, 32));
  }

  beforeEach(() => {
    if (webCrypto === 'without') withoutWebCrypto();
  });

  it('accepts an honest signature', async () => {
    expect(await verifies(sign(Point.BASE, 1n))).toBe(true);
  });

  it('refuses an unreduced scalar', async () => {
    expect(await verifies(sign(Point.BASE, 1n, Point.Fn.ORDER))).toBe(false);
  });

  it('refuses a small-order commitment or key', async () => {
    const anyMessage = concatBytes(Point.BASE.toBytes(), numberToBytesLE(1n, 32));

    expect(await verifies(sign(Point.ZERO, 0n))).toBe(false);
    expect(await verifies(anyMessage, Point.ZERO.toBytes())).toBe(false);
  });

  it('refuses what only the cofactored equation accepts', async () => {
    const torsion = Point.fromBytes(hexToBytes(ED25519_TORSION_SUBGROUP[1]));
    const signature = sign(Point.BASE.add(torsion), 1n);

    expect(ed25519.verify(signature, message, publicKey)).toBe(true);
    expect(await verifies(signature)).toBe(false);
  });
});

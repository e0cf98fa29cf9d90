/** Strict, cofactorless Ed25519, giving the same answers with and without WebCrypto. */

import { ED25519_TORSION_SUBGROUP, ed25519 } from '@noble/curves/ed25519.js';
import { bytesToNumberLE, equalBytes } from '@noble/curves/utils.js';
import { sha512 } from '@noble/hashes/sha2.js';
import { bytesToHex, concatBytes } from '@noble/hashes/utils.js';
import { type Bytes, webCrypto } from './digest.ts';

const { Point } = ed25519;
const SMALL_ORDER_POINTS = new Set(ED25519_TORSION_SUBGROUP);

type CurvePoint = ReturnType<typeof Point.fromBytes>;

export class Ed25519Key {
  readonly #bytes: Bytes;
  readonly #point: CurvePoint;
  readonly #isWeak: boolean;
  #platformKey: Promise<CryptoKey | undefined> | undefined;

  private constructor(bytes: Bytes, point: CurvePoint) {
    this.#bytes = bytes;
    this.#point = point;
    this.#isWeak = point.isSmallOrder();
  }

  /** Undefined where the bytes are not a point on the curve. */
  static from(bytes: Bytes): Ed25519Key | undefined {
    try {
      // Like Chio, accept an unreduced coordinate when decoding.
      return new Ed25519Key(bytes, Point.fromBytes(bytes, true));
    } catch {
      return undefined;
    }
  }

  async verifies(signature: Bytes, message: Bytes): Promise<boolean> {
    // Platforms disagree about small-order points, so they are refused before WebCrypto sees them.
    const commitment = signature.subarray(0, 32);
    if (this.#isWeak || SMALL_ORDER_POINTS.has(bytesToHex(commitment))) return false;

    this.#platformKey ??= this.#importKey();
    const key = await this.#platformKey;
    if (key) return await crypto.subtle.verify('Ed25519', key, signature, message);

    return this.#satisfiesEquation(commitment, bytesToNumberLE(signature.subarray(32)), message);
  }

  /** Undefined without WebCrypto, and in browsers whose WebCrypto predates Ed25519. */
  async #importKey(): Promise<CryptoKey | undefined> {
    return webCrypto()
      ?.importKey('raw', this.#bytes, 'Ed25519', false, ['verify'])
      .catch(() => undefined);
  }

  /**
   * R = [S]B - [k]A, from RFC 8032 section 5.1.7. The library's own `verify` multiplies by the
   * cofactor, and so accepts signatures that Chio and WebCrypto refuse.
   */
  #satisfiesEquation(commitment: Bytes, scalar: bigint, message: Bytes): boolean {
    if (scalar >= Point.Fn.ORDER) return false;

    const hash = sha512(concatBytes(commitment, this.#bytes, message));
    const challenge = Point.Fn.create(bytesToNumberLE(hash));
    const expected = Point.BASE.multiplyUnsafe(scalar).subtract(
      this.#point.multiplyUnsafe(challenge),
    );
    return equalBytes(expected.toBytes(), commitment);
  }
}

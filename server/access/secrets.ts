import { createHash, randomBytes } from 'node:crypto';

/** For a key, a link or a cookie. In hex, so that no chat program cuts a link short at a last `_` or `-`. */
export function newSecret(): string {
  return randomBytes(24).toString('hex');
}

/** A secret is random and long, so a fast hash is enough. */
export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

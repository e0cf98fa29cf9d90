import { createHash } from 'node:crypto';

/** PostgreSQL refuses an index row of more than 2,704 bytes. This leaves room for its other columns. */
const MAX_INDEXED_BYTES = 2048;

/** How much of a text that is too long stays readable. */
const KEPT_START = /^.{0,40}/su;

/** A database's text ends at a NUL, or is refused for holding one. */
export function withoutNul(text: string): string {
  return text.replaceAll('\0', ' ');
}

/**
 * Outside text, as it is stored in an indexed column and looked up there. Text that is too long
 * becomes its start and its hash, on every kind of database, so that data can move between them.
 */
export function indexable(text: string, maxBytes = MAX_INDEXED_BYTES): string {
  const plain = withoutNul(text);
  if (plain.length * 3 <= maxBytes || Buffer.byteLength(plain) <= maxBytes) return plain;

  return `${KEPT_START.exec(plain)?.[0]}…${createHash('sha256').update(plain).digest('hex')}`;
}

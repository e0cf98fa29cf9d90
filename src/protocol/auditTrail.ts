import * as v from 'valibot';
import { digestOf } from './digest.ts';

/*
 * The audit trail as it is exported: JSON Lines, with a header, one line for each entry, and a head.
 * Each entry holds the hash of the one before it, and the server signed it as it was stored.
 */

export const AUDIT_FORMAT = 'swarmdeck.audit';

const textOrNull = v.nullable(v.string());

export const headerSchema = v.object({
  format: v.literal(AUDIT_FORMAT),
  version: v.number(),
  /** The signing key, as the `x` of its JWK. */
  key: v.string(),
});

export const entrySchema = v.strictObject({
  n: v.number(),
  at: v.string(),
  type: v.string(),
  by: textOrNull,
  /** The id of the request that it is about. */
  request: textOrNull,
  details: v.unknown(),
  /** The digest of `content`, which stays when that is erased. */
  contentDigest: textOrNull,
  previous: textOrNull,
  hash: v.string(),
  signature: v.string(),
  /** What people and agents wrote. Erasing a request removes it. */
  content: v.optional(v.unknown()),
});

export const headSchema = v.strictObject({
  head: v.strictObject({ entries: v.number(), hash: textOrNull, exportedAt: v.string() }),
  signature: v.string(),
});

export type AuditEntry = v.InferOutput<typeof entrySchema>;
export type AuditHead = v.InferOutput<typeof headSchema>['head'];

export function hashOfEntry(entry: Omit<AuditEntry, 'hash' | 'signature'>): string {
  const { n, at, type, by, request, details, contentDigest, previous } = entry;
  return digestOf({ n, at, type, by, request, details, contentDigest, previous });
}

/* The same key signs receipts. No JWS has a space in what it signs, so neither passes for the other. */

export function signedTextOfEntry(hash: string): string {
  return `swarmdeck audit entry ${hash}`;
}

export function signedTextOfHead(head: AuditHead): string {
  return `swarmdeck audit head ${digestOf(head)}`;
}

import * as v from 'valibot';
import { assertionSchema } from './assertion.ts';
import { digestOf } from './digest.ts';
import { fields, parseJson } from './json.ts';

export const RECEIPT_TYPE = 'swarmdeck-receipt+jwt';

/** What a receipt states. */
export const receiptClaimsSchema = v.object({
  /** The request's id. */
  sub: v.string(),
  /** On a bus, the event id of the copy of the request that was answered. */
  parent: v.optional(v.string()),
  state: v.picklist(['approved', 'denied', 'answered', 'terminal', 'revoked']),
  approvers: v.array(v.string()),
  /** Whose answer settled it. */
  by: v.string(),
  reason: v.nullable(v.string()),
  /** See `contentDigest`. */
  digest: v.string(),
  /** Each approver's passkey signature, where the policy takes one. See `approvalChallenge`. */
  assertions: v.optional(v.array(assertionSchema)),
  /** Seconds. An approval covers a run that starts before `exp`. */
  iat: v.number(),
  exp: v.number(),
});

export type ReceiptClaims = v.InferOutput<typeof receiptClaimsSchema>;

/**
 * The digest in a receipt. With the asker's salt it covers the content as it was sent. With no salt,
 * `content` must be the masked content, or the digest could be used to test guesses at a password.
 */
export function contentDigest(content: unknown, salt: string | undefined): string {
  return digestOf(salt === undefined ? { content } : { content, salt });
}

/** Whether a token calls itself a receipt. A receipt is public, unlike other tokens of its form. */
export function looksLikeReceipt(token: unknown): token is string {
  const header =
    typeof token === 'string' && /^([\w-]{1,400})\.[\w-]+\.[\w-]{86}$/.exec(token)?.[1];
  if (!header || header.length % 4 === 1) return false;

  const json = atob(header.replaceAll('-', '+').replaceAll('_', '/'));
  return fields(parseJson(json)).typ === RECEIPT_TYPE;
}
